"""The web process's entry point."""

import os
import sys

from django.core.wsgi import get_wsgi_application

from citystories.home import prepare_home

# Libraries load these if they are installed, for extras that no page uses, at a sixth of this
# process's memory. Python takes a None in sys.modules to mean "not installed".
UNUSED = ["jinja2", "pygments", "requests", "rich"]
if not os.environ.get("CITYSTORIES_DATABASE_URL"):
    UNUSED.append("psycopg")
for name in UNUSED:
    sys.modules.setdefault(name, None)  # type: ignore[arg-type]

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "citystories.settings")
prepare_home()
site = get_wsgi_application()

from crowd.pairs.events import with_streams  # noqa: E402  Models need Django to be set up.

application = with_streams(site)
