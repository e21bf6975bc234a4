"""What volunteers do."""
