"""Annotation-Competition: two players, one photo."""
