"""What staff do: set up, watch and review."""
