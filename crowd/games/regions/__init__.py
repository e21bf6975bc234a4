"""Regions: named boxes with attributes and relations, after Visual Genome."""

from crowd.games.regions.game import Regions

__all__ = ["Regions"]
