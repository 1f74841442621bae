"""Settings come from the environment; docs/running.md lists the variables."""

import hashlib
import os
from decimal import Decimal
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import dj_email_url
import django_stubs_ext

from aradus import __version__
from aradus.console.theme import UNFOLD  # noqa: F401
from aradus.errors import StartupError
from aradus.runtime import logs
from aradus.runtime.home import Home
from aradus.signin.settings import *  # noqa: F403

django_stubs_ext.monkeypatch()

HOME = Home.from_environment()
PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DEBUG = False
SECRET_KEY = os.environ.get("ARADUS_SECRET_KEY", "") or HOME.secret_key()
PUBLIC_URL = os.environ.get("ARADUS_URL", "").rstrip("/")
LOCAL_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
ALLOWED_HOSTS = [*LOCAL_HOSTS, *filter(None, [urlsplit(PUBLIC_URL).hostname])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
ALLOWED_ADDRESSES = os.environ.get("ARADUS_ALLOWED_ADDRESSES", "").replace(",", " ").split()
# Browsers share cookies between ports, so two installations on one machine need different names.
_installation = hashlib.sha256(f"cookies:{SECRET_KEY}".encode()).hexdigest()[:8]
SESSION_COOKIE_NAME = f"aradus_session_{_installation}"
CSRF_COOKIE_NAME = f"aradus_csrf_{_installation}"

INSTALLED_APPS = [
    "erp",
    "settlement",
    "logistics",
    "commercial",
    "pipeline",
    "intake",
    "identity",
    "aradus.apps.AradusConfig",
    "unfold.apps.BasicAppConfig",
    "aradus.apps.ConsoleConfig",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_q",
    "django_rls",
    "drf_spectacular",
]
MIDDLEWARE = [
    "aradus.runtime.probes.answer_probes",
    "aradus.signin.https.behind_proxy",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "aradus.tenancy.middleware.enter_tenant",
]
ROOT_URLCONF = "aradus.urls"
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
            ],
            "builtins": ["aradus.templatetags.console", "django.templatetags.static"],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
USE_I18N = False
TIME_ZONE = os.environ.get("ARADUS_TIME_ZONE", "UTC")
FORMAT_MODULE_PATH = "aradus.console.formats"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# A review form can hold a question, with its inputs, for every line.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 100_000
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 1024 * 1024


def _database(role: str) -> dict[str, Any]:
    address: Any
    if PRIVATE_DATABASE:
        address = {"NAME": "aradus", "USER": f"aradus_{role}", "HOST": str(HOME.socket_folder), "PORT": 5432}
    elif role == "runtime":
        address = dj_database_url.config("DATABASE_URL")
    elif os.environ.get("DATABASE_OWNER_URL", ""):
        address = dj_database_url.config("DATABASE_OWNER_URL")
    else:
        raise StartupError(
            "Migrating, backup and restore take the database's owner role: set DATABASE_OWNER_URL. "
            "`aradus prepare_database` creates both roles and prints both URLs."
        )
    # Without these, it can take hours to notice a server that has lost power or moved.
    patience = {
        "connect_timeout": 10,
        "keepalives_idle": 30,
        "keepalives_interval": 10,
        "keepalives_count": 3,
        "tcp_user_timeout": 60_000,
    }
    return {
        **address,
        "OPTIONS": {**({} if PRIVATE_DATABASE else patience), **address.get("OPTIONS", {})},
        "ENGINE": "django_rls.backends.postgresql",
        "CONN_MAX_AGE": 600,
        "CONN_HEALTH_CHECKS": True,
    }


PRIVATE_DATABASE = not os.environ.get("DATABASE_URL", "")
RUNTIME_ROLE = _database("runtime").get("USER", "")
DATABASES = {"default": _database(os.environ.get("ARADUS_CONNECT_AS", "runtime"))}
DJANGO_RLS = {"REQUIRE_CONTEXT": True, "STRICT_MIGRATE_RLS": True}

STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "intake.storage.DurableStorage", "OPTIONS": {"location": HOME.path / "files"}},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if _bucket := os.environ.get("ARADUS_S3_BUCKET", ""):
    from botocore.config import Config

    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "bucket_name": _bucket,
            "endpoint_url": os.environ.get("ARADUS_S3_ENDPOINT", "") or None,
            # boto3 would wait five minutes for a bucket that hangs, which is longer than a job may take.
            "client_config": Config(connect_timeout=5, read_timeout=15, retries={"total_max_attempts": 3}),
        },
    }

TIER_DAYS = {
    tier: int(days)
    for tier in ("cold", "archive")
    if (days := os.environ.get(f"ARADUS_{tier.upper()}_AFTER_DAYS", ""))
}

SENDS_MAIL = bool(os.environ.get("ARADUS_EMAIL_URL"))
vars().update(dj_email_url.config("ARADUS_EMAIL_URL"), EMAIL_TIMEOUT=20)
DEFAULT_FROM_EMAIL = os.environ.get(
    "ARADUS_EMAIL_FROM", f"aradus@{ALLOWED_HOSTS[-1] if PUBLIC_URL else 'localhost'}"
)

MAIL_DOMAIN = os.environ.get("ARADUS_MAIL_DOMAIN", "")
MAIL_WEBHOOK = {
    "secret": os.environ.get("ARADUS_MAIL_SECRET", ""),
    "signing_key": os.environ.get("ARADUS_MAILGUN_SIGNING_KEY", ""),
}

MODEL_CAP = Decimal(_cap) if (_cap := os.environ.get("ARADUS_MODEL_CAP", "")) else None

# One task at a time, with no prefetch: a task's retry clock runs while it waits in memory.
Q_CLUSTER = {
    "name": "aradus",
    "orm": "default",
    "cache": "process",
    "poll": 0.05,
    "bulk": 1,
    "queue_limit": 1,
    "save_limit": -1,
    "ack_failures": True,
    "catch_up": False,
    "scheduler": False,
    "recycle": 5000,
    "max_rss": 1_000_000,
    "timeout": 120,
    "retry": 480,
    "log_level": "WARNING",
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["aradus.api.access.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["aradus.api.parsing.JsonParser"],
    "DEFAULT_PAGINATION_CLASS": "aradus.api.paging.NewestFirst",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "aradus.api.problems.from_exception",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Aradus",
    "VERSION": __version__,
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": ["aradus.api.problems.describe", "pipeline.api.schemas.describe"],
}

METRICS_TOKEN = os.environ.get("ARADUS_METRICS_TOKEN", "")
LOGGING = logs.configuration(os.environ.get("ARADUS_LOG_LEVEL", "") or "warning")
