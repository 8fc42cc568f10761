"""Settings come from the environment; docs/configuration.md lists them."""

import gc
import os
from importlib.metadata import distribution
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import dj_database_url
from csp.constants import NONE, SELF

from portal.folder import open_folder, secret_key

# A batch makes many objects and few cycles; at Python's 700, collecting took a sixth of an import.
gc.set_threshold(50_000, 20, 50)

PACKAGE = Path(__file__).parent
# As an installed app, django-ninja would be imported by every command.
NINJA_FOLDER = Path(str(distribution("django-ninja").locate_file("ninja")))
DATA_FOLDER = open_folder()
PUBLIC_URL = os.environ.get("GALPI_URL", "").rstrip("/")
MEANING_MODEL = os.environ.get("GALPI_MODEL") or (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
)
REDIS_URL = os.environ.get("REDIS_URL", "")
HAS_INDEXER = bool(os.environ.get("GALPI_HAS_INDEXER"))  # `serve` tells its web server

DEBUG = False
SECRET_KEY = os.environ.get("SECRET_KEY") or secret_key(DATA_FOLDER)
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *os.environ.get("GALPI_HOSTS", "").split()]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
try:
    PROXIES = int(os.environ.get("GALPI_PROXIES") or bool(PUBLIC_URL))
except ValueError:
    raise SystemExit("GALPI_PROXIES must be the number of reverse proxies, such as 1.") from None
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = PUBLIC_URL.startswith("https:")
if SECURE_SSL_REDIRECT:
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_PROXY_SSL_HEADER = "HTTP_X_FORWARDED_PROTO", "https"
    # Browsers' preload lists take nothing under a year, so no host is listed against its will.
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# Cookies ignore the port, so other Django sites on localhost would overwrite the usual names.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "galpi_session", "galpi_csrf"

INSTALLED_APPS = [
    "portal",
    "portal.accounts",
    "portal.profiles",
    "portal.alerts",
    "portal.briefings",
    "portal.changes",
    "portal.api",
    "catalog.jobs",
    "catalog.corpus",
    "catalog.taxonomy",
    "catalog.meaning",
    "catalog.search",
    "catalog.filing",
    "catalog.topics",
    "catalog.clusters",
    "catalog.clicks",
    "catalog.feeds",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "django_htmx",
    "treebeard",
]
MIDDLEWARE = [
    "portal.proxy.forwarded",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "portal.accounts.preferences.middleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "portal.unavailable.Unavailable",
]
ROOT_URLCONF = "portal.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries templates/ inside this package, where APP_DIRS finds it first.
        "DIRS": [] if (PACKAGE / "templates").exists() else [PACKAGE.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "portal.pages.tags"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [NINJA_FOLDER / "static"]
WHITENOISE_USE_FINDERS = True  # so that there is no collectstatic step
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "object-src": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

_EMBEDDED = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": str(DATA_FOLDER / "galpi.sqlite3"),
    "CONN_MAX_AGE": 600,
}
try:
    _given = os.environ.get("DATABASE_URL")
    DATABASES: dict[str, Any] = {
        "default": dj_database_url.parse(_given, conn_max_age=600, conn_health_checks=True)
        if _given
        else _EMBEDDED
    }
except ValueError:
    raise SystemExit("DATABASE_URL must look like postgres://user:password@host/name.") from None
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    _CACHE = 4096 if HAS_INDEXER else 65536  # kB for each thread, and a web server has many
    DATABASES["default"]["OPTIONS"] = {
        # A transaction that reads before it writes would otherwise fail at once when contended.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
        f"PRAGMA cache_size=-{_CACHE}; PRAGMA wal_autocheckpoint=8000",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

_MAIL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465}
try:
    _mail = urlsplit(os.environ.get("EMAIL_URL") or "smtp:")
    _usual_port = _MAIL_PORTS[_mail.scheme]
    EMAIL_HOST, EMAIL_PORT = _mail.hostname or "", _mail.port or _usual_port
except (KeyError, ValueError):
    raise SystemExit(
        "EMAIL_URL must look like smtp://host, smtp+tls://user:password@host or smtps://host:465."
    ) from None
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = unquote(_mail.username or ""), unquote(_mail.password or "")
EMAIL_USE_SSL = _mail.scheme == "smtps"
# A password never travels in the clear.
EMAIL_USE_TLS = not EMAIL_USE_SSL and (_mail.scheme == "smtp+tls" or bool(EMAIL_HOST_USER))
EMAIL_TIMEOUT = 20  # seconds for each step
DEFAULT_FROM_EMAIL = os.environ.get("EMAIL_FROM") or "Galpi <galpi@localhost>"
try:
    _networks = os.environ.get("GALPI_ALLOWED_NETWORKS", "").replace(",", " ").split()
    ALLOWED_NETWORKS = [ip_network(network) for network in _networks]
except ValueError as error:
    raise SystemExit(f"GALPI_ALLOWED_NETWORKS must look like 10.1.0.0/16: {error}.") from None

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
ACCOUNT_ADAPTER = "portal.accounts.throttle.ThrottledAdapter"
ACCOUNT_RATE_LIMITS = False  # the adapter has its own
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "front"

LANGUAGE_CODE, LANGUAGE_COOKIE_NAME = "en", "galpi_language"
LANGUAGES = [("en", "English"), ("ko", "한국어"), ("zh-hans", "简体中文"), ("ru", "Русский")]
TIME_ZONE = "UTC"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler", "level": "ERROR"}},
    "root": {"handlers": ["stderr"]},
}
