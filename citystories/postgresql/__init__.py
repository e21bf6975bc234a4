"""Django's PostgreSQL backend, with the planner set for many small queries."""
