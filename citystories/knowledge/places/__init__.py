"""Place names, found and located with no network."""
