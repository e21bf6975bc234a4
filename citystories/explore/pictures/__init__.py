"""Search by meaning, by example and by sketch. The model process does the finding."""
