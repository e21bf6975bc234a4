"""Validator: yes or no to the tags, categories and links that a machine made."""

from crowd.games.validator.game import Validator

__all__ = ["Validator"]
