"""Rapid rounds: which picture a tap was meant for, and what many such looks add up to."""
