"""Points, badges and leaderboards."""
