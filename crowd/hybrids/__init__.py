"""The ways to combine model and crowd beside joint prediction."""
