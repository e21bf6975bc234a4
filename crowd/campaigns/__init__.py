"""Campaigns, their questions, and the offers and answers that move them."""
