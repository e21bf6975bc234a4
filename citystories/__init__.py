"""City-Stories: crowdsourcing for cultural heritage."""
