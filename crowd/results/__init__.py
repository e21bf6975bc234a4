"""From answers to results: training, refits, reports and published statements."""
