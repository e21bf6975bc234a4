from django.db.backends.postgresql import base

# Each holds unless the server's admin has chosen a value.
PLANNER = {
    # Compiling a query takes longer than any page may.
    "jit": "off",
    # A merge join stops at the highest key that the statistics know of. New rows have higher ones,
    # so to find one offer's question it would walk through all questions before it.
    "enable_mergejoin": "off",
    # Starting helpers costs more than they save, and takes the cores from other visitors.
    "max_parallel_workers_per_gather": "0",
    # The default is for spinning disks.
    "random_page_cost": "1.1",
}
SET = (
    "SELECT set_config(name, wanted, false) FROM unnest(%s::text[], %s::text[]) ours (name, wanted)"
    " JOIN pg_settings USING (name) WHERE source = 'default'"
)


class DatabaseWrapper(base.DatabaseWrapper):
    def init_connection_state(self) -> None:
        super().init_connection_state()
        self.connection.execute(SET, [list(PLANNER), list(PLANNER.values())])
