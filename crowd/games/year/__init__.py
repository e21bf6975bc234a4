"""The Year-Finder: when was the picture taken?"""

from crowd.games.year.game import YearFinder

__all__ = ["YearFinder"]
