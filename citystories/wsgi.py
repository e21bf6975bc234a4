"""The web process's entry point."""

import os

from django.core.wsgi import get_wsgi_application

from citystories.home import prepare_home

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "citystories.settings")
prepare_home()
application = get_wsgi_application()
