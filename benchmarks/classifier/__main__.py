"""How well the classifier does, and how fast."""
