"""Settings, all read from the environment. docs/admins.md lists the variables."""

from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from django.core.exceptions import ImproperlyConfigured

from citystories.home import home
from citystories.storage import bucket_options

django_stubs_ext.monkeypatch()
env = environ.Env()

HOME = home()
PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

KEY_FILE = HOME / "secret-key"
SECRET_KEY = env.str("CITYSTORIES_SECRET_KEY", KEY_FILE.read_text() if KEY_FILE.exists() else "")
DEBUG = env.bool("CITYSTORIES_DEBUG", False)

SITE_URL = env.str("CITYSTORIES_URL", "").rstrip("/")
ALLOWED_HOSTS = [urlsplit(SITE_URL).hostname or "", "127.0.0.1", "localhost"] if SITE_URL else ["*"]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SITE_URL.startswith("https://")
if SESSION_COOKIE_SECURE:  # HTTPS ends at a proxy.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT, SECURE_SSL_HOST = True, urlsplit(SITE_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz|metrics)$"]  # Probes skip the proxy.
    SECURE_HSTS_SECONDS, SECURE_HSTS_INCLUDE_SUBDOMAINS = 180 * 24 * 3600, True
    # The browsers' preload list binds a whole domain for good: that is for its owner to choose.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]
PROXIES = env.int("CITYSTORIES_PROXIES", int(SESSION_COOKIE_SECURE))  # see docs/security.md
PEOPLE_PER_ADDRESS = env.int("CITYSTORIES_PEOPLE_PER_ADDRESS", 100)

ENCODER = env.str("CITYSTORIES_ENCODER", "google/siglip2-base-patch16-224")
MODEL_ADDRESS = env.str("CITYSTORIES_MODEL_ADDRESS", "")
MORE_GAMES = env.list("CITYSTORIES_MORE_GAMES", default=[])  # see docs/new-game.md
ZOOM_SIDE = env.int("CITYSTORIES_ZOOM_SIDE", 6400)
TILE_URL = env.str("CITYSTORIES_TILE_URL", "https://tile.openstreetmap.org/{z}/{x}/{y}.png")
BROKER_URL = env.str("CITYSTORIES_BROKER_URL", "filesystem://")
WEB_PROCESSES = env.int("CITYSTORIES_WEB_PROCESSES", 2)
WEB_THREADS = env.int("CITYSTORIES_WEB_THREADS", 4)
FETCH_ALLOW = env.list("CITYSTORIES_FETCH_ALLOW", default=[])
SPARQL_ENDPOINT = env.str("CITYSTORIES_SPARQL_ENDPOINT", "https://dbpedia.org/sparql")
SPOTLIGHT_URL = env.str(
    "CITYSTORIES_SPOTLIGHT_URL", "https://api.dbpedia-spotlight.org/{language}/annotate"
)
LOOK_UP_TIMEOUT = env.int("CITYSTORIES_LOOK_UP_TIMEOUT", 15)
SPACY_PIPELINES = env.bool("CITYSTORIES_SPACY_PIPELINES", True)
GAZETTEER = env.str("CITYSTORIES_GAZETTEER", "500")

STORAGE_URL = env.str("CITYSTORIES_STORAGE_URL", "")  # see docs/several-machines.md
if STORAGE_URL and not env.str("CITYSTORIES_SECRET_KEY", ""):
    raise ImproperlyConfigured("Set CITYSTORIES_SECRET_KEY, to the same on every machine.")

BACKUPS, BACKUP_BUCKET = env.str("CITYSTORIES_BACKUPS", ""), {}
if "://" in BACKUPS or (STORAGE_URL and not BACKUPS):
    BACKUP_BUCKET = bucket_options(BACKUPS or STORAGE_URL, "backups")
    BACKUPS = "{endpoint_url}/{bucket_name}/{location}".format(**BACKUP_BUCKET)  # without its keys
else:
    BACKUPS = (
        "" if BACKUPS == "off" else str(Path(BACKUPS or HOME / "backups").expanduser().resolve())
    )
METRICS_TOKEN = env.str("CITYSTORIES_METRICS_TOKEN", "")
if EMAIL_URL := env.str("CITYSTORIES_EMAIL_URL", ""):
    vars().update(env.email_url_config(EMAIL_URL))
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.str("CITYSTORIES_EMAIL_FROM", f"no-reply@{ALLOWED_HOSTS[0]}")
LOG_FORMAT = "json" if env.str("CITYSTORIES_LOG_FORMAT", "") == "json" else "plain"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "leaflet",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "citystories.accounts",
    "citystories.jobs",
    "citystories.archive",
    "citystories.explore",
    "citystories.explore.pictures",
    "citystories.filetools",
    "citystories.serving",
    "citystories.operations",
    "citystories.curation",
    "citystories.harvest",
    "citystories.knowledge",
    "crowd.campaigns",
    "crowd.quality",
    "crowd.decks",
    "crowd.visitors",
    "crowd.rewards",
    "crowd.results",
    "crowd.play",
    "crowd.studio",
    "crowd.learning",
    "crowd.reasons",
    "crowd.hybrids",
    "crowd.pairs",
    "crowd.rapid",
    "crowd.explanations",
    "crowd.sample",
    *dict.fromkeys(path.partition(".")[0] for path in MORE_GAMES),  # for templates and scripts
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "citystories.accounts.policy.ContentPolicy",
    "citystories.accounts.language.Language",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "citystories.middleware.WaitingPage",
    "citystories.middleware.UnsearchableInput",
]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "blob:", "data:"],  # accounts/policy.py adds the map's tiles.
        "style-src-attr": ["'unsafe-inline'"],  # A bar's width, a picture's shape.
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

ROOT_URLCONF = "citystories.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "citystories.accounts.permissions.context",
                "citystories.operations.context.context",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "citystories.languages.filters",
            ],
        },
    }
]

if database_url := env.str("CITYSTORIES_DATABASE_URL", ""):
    DATABASES = {"default": env.db_url_config(database_url)}
else:
    DATABASES = {"default": {"ENGINE": "citystories.sqlite3", "NAME": HOME / "site.sqlite3"}}
DATABASES["default"]["CONN_MAX_AGE"] = None
if DATABASES["default"]["ENGINE"].endswith("postgresql"):
    DATABASES["default"]["ENGINE"] = "citystories.postgresql"
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        # A deferred transaction that starts to write fails at once instead of waiting its turn.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["citystories.accounts.lookup.Backend"]
SESSION_ENGINE = "citystories.accounts.lookup"
PASSWORD_HASHERS = [
    "citystories.accounts.hashing.Argon2",
    "django.contrib.auth.hashers.PBKDF2PasswordHasher",  # Such a hash is replaced at sign-in.
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "accounts:sign-in"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "/"
# A guest is known by this cookie alone, so it has to outlast a long pause.
SESSION_COOKIE_AGE = 365 * 24 * 3600

LANGUAGE_CODE = "en"  # Of commands and exports.
LANGUAGES = [("en", "English"), ("fr", "Français"), ("de", "Deutsch")]
SITE_LANGUAGE = env.str("CITYSTORIES_LANGUAGE", "").lower()[:2] or LANGUAGE_CODE
if SITE_LANGUAGE not in dict(LANGUAGES):
    raise SystemExit("CITYSTORIES_LANGUAGE must be en, fr or de.")
LOCALE_PATHS = [PACKAGE / "locale"]
FORMAT_MODULE_PATH = "citystories.locale.formats"
TIME_ZONE = env.str("CITYSTORIES_TIME_ZONE", "UTC")
USE_TZ = True

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = HOME / "media"
STORAGES = {
    "default": (
        {"BACKEND": "citystories.bucket.Bucket", "OPTIONS": bucket_options(STORAGE_URL, "media")}
        if STORAGE_URL
        else {"BACKEND": "citystories.storage.Folder"}
    ),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "citystories.accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    # A view that states no rule is closed to all but admins.
    "DEFAULT_PERMISSION_CLASSES": ["citystories.accounts.permissions.MayAdminister"],
    "DEFAULT_PARSER_CLASSES": [
        "citystories.api_input.StorableJSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "citystories.api_input.AnyAccept",
    "DEFAULT_METADATA_CLASS": None,  # The schema describes the API, so OPTIONS does not.
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "citystories.api_errors.explain",
    "PAGE_SIZE": 100,
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "City-Stories API",
    "DESCRIPTION": "Send `Authorization: Token …`. Your account page makes a token.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
    "COMPONENT_SPLIT_REQUEST": True,
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
        "json": {"()": "citystories.operations.logs.JsonFormatter"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": LOG_FORMAT}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "citystories": {"level": "INFO" if LOG_FORMAT == "json" else "WARNING"},
    },
}
