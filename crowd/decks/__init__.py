"""Play-cards: guess the year, and qualify for a topic."""
