"""What Explain and rate needs beyond the engine: questions that come from volunteers."""
