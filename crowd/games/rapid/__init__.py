"""The Rapid round: tap when you see it. `crowd.rapid` deals and reads its rounds."""

from crowd.games.rapid.game import Rapid

__all__ = ["Rapid"]
