"""Confidence switching, side questions, and choosing between them and joint prediction.

`choosing`, `switching` and `transparency` need NumPy alone, so a web process may import them.
"""
