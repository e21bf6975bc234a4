from django.db.backends.postgresql import base

PLANNER = (
    # Compiling a query takes longer than any page may.
    "SET jit = off;"
    # A merge join stops at the highest key that the statistics know of. New rows have higher ones,
    # so to find one offer's question it would walk through all questions before it.
    "SET enable_mergejoin = off"
)


class DatabaseWrapper(base.DatabaseWrapper):
    def init_connection_state(self) -> None:
        super().init_connection_state()
        self.connection.execute(PLANNER)
