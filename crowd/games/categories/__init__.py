"""The categories game: one or many categories for each item."""

from crowd.games.categories.game import Categories

__all__ = ["Categories"]
