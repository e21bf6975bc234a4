"""Merge pins on a map. NumPy only, since merging runs in every request."""
