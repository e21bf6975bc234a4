from typing import Any

from citystories import commands
from citystories.explore.index.updating import catch_up, queue_all


class Command(commands.Command):
    help = "Index every item anew. Search keeps working meanwhile."

    def handle(self, *args: Any, **options: Any) -> None:
        queue_all()
        catch_up(wait=True)
