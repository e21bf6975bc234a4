"""`citystories serve`: the web, worker and model processes, and the clock."""
