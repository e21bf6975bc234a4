"""Ways to tell how far each worker can be trusted. Background only: these import SciPy."""
