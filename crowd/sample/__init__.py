"""The drawn sample collection, with its campaign and simulated volunteers."""
