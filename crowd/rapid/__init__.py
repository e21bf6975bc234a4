"""Rapid rounds: a stream or a grid of pictures, leased and answered all at once."""
