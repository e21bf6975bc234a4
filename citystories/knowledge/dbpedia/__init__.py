"""Asking DBpedia, and keeping what it said."""
