"""Campaigns, games and what comes of them."""
