"""Why the model said what it said, and what staff tell it about its reasons."""
