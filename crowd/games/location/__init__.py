"""The Location-Finder: where was this taken?"""

from crowd.games.location.game import Location

__all__ = ["Location"]
