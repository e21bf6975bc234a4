"""Finding pictures: an index of vectors, outlines for sketches, and what counts as a match."""
