"""Arrays in, arrays out: the statistics and models, usable without Django."""
