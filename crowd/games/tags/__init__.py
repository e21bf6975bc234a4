"""Annotation-Competition: free tags that independent pairs agree on. crowd/pairs plays it live."""

from crowd.games.tags.game import Tags

__all__ = ["Tags"]
