"""Background work. Its state is in the database; Celery only wakes a worker.

A job is a generator in an app's `jobs.py`, which yields after each short step:

    @job("archive.import", _("Importing files"))
    def run_import(*, import_id: int) -> Iterator[Progress]:
        for batch in batches_not_yet_done(import_id):
            store(batch)
            yield Progress(done, total, "Reading the spreadsheet")

    start_job("archive.import", import_id=3)

At any `yield` the job may be cancelled or make way for a more urgent one, and at any moment it may
be killed. It is then called afresh, so it has to skip what is done and be harmless to run twice.
"""
