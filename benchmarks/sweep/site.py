"""One step on the site that the environment names. It prints what it found as JSON."""

import json
import re
import sys
from itertools import chain

import django
from django.conf import settings


def main(step, *arguments):
    if step == "pages":
        import citystories.wsgi  # noqa: F401  A web process has a smaller cache.
    django.setup()
    from django.core.management import call_command

    from benchmarks.sweep import addresses, background, building, commands, multiplying
    from citystories.explore.models import Change
    from citystories.knowledge.jobs import index_towns
    from crowd.play.jobs import summarise_campaigns
    from crowd.rewards.jobs import count_impact

    if step == "build":
        call_command("migrate", verbosity=0)
        return building.build(*map(int, arguments))
    if step == "multiply":
        return multiplying.multiply()
    if step == "update":
        settings.BACKUPS = ""
        call_command("migrate", verbosity=0)
        Change.objects.all().delete()  # A migration queues every item, but changes no drawn one.
        for _step in chain(summarise_campaigns(), count_impact(), index_towns()):
            pass  # As a site's schedule does.
        return building.sizes()
    settings.EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
    settings.EMAIL_URL, settings.SITE_URL = "dummymail://", "http://localhost"
    timers = {
        "pages": addresses.time_addresses,
        "jobs": background.time_jobs,
        "commands": commands.time_commands,
    }
    return timers[step](re.compile(arguments[0]).search, *map(int, arguments[1:]))


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
