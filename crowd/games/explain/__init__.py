"""Explain and rate: some volunteers write, and others rate. crowd/explanations links the two."""

from crowd.games.explain.game import Explain

__all__ = ["Explain"]
