"""The model’s page: how it compares, and which labels it doubts."""
