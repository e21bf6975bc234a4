"""Whom to believe: quiz, gold questions and standing."""
