"""Twenty questions: one category out of many, by yes and no."""

from crowd.games.twenty.game import TwentyQuestions

__all__ = ["TwentyQuestions"]
