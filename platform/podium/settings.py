"""Settings come from the environment; docs/operator.md lists the variables."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.utils.csp import CSP

import evaluation
from podium.common.logs import replace_path_with_route
from podium.common.mailers import parse_mailer_url
from podium.common.secret_key import load_or_create_secret_key

env = environ.Env()
PACKAGE_DIRECTORY = Path(__file__).resolve().parent
DATA_DIRECTORY = Path(env("PODIUM_DATA", default="podium-data")).resolve()
DATA_DIRECTORY.mkdir(mode=0o700, parents=True, exist_ok=True)

DEBUG = env.bool("PODIUM_DEBUG", default=False)
SECRET_KEY = env("PODIUM_SECRET_KEY", default="") or load_or_create_secret_key(
    DATA_DIRECTORY / "secret-key"
)
SITE_URL = env("PODIUM_URL", default="").rstrip("/")
OPEN_ORGANIZING = env.bool("PODIUM_OPEN_ORGANIZING", default=False)
UPLOADS_PER_MINUTE = env.int("PODIUM_UPLOADS_PER_MINUTE", default=60)
COMMAND_BASELINES = env.json("PODIUM_COMMAND_BASELINES", default={})
BASELINE_TIME_LIMIT = env.int("PODIUM_BASELINE_TIME_LIMIT", default=12 * 3600)
JOB_STALE_SECONDS = env.float("PODIUM_JOB_STALE_SECONDS", default=15)

INSTALLED_APPS = [
    "podium.accounts",
    "podium.campaigns",
    "podium.jobs",
    "podium.submissions",
    "podium.scoring",
    "podium.leaderboards",
    "podium.baselines",
    "podium.site",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "django_htmx",
    "ninja",
    "django.forms",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "podium.web.middleware.log_requests",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "podium.web.middleware.RequestGuardMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "podium.urls"
WSGI_APPLICATION = "podium.wsgi.application"
FORM_RENDERER = "podium.web.forms.FormRenderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel has the templates inside the package; a checkout has them at its root.
        "DIRS": [
            (
                PACKAGE_DIRECTORY.parents[1]
                if PACKAGE_DIRECTORY.parent.name == "platform"
                else PACKAGE_DIRECTORY
            )
            / "templates"
        ],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["podium.web.tags"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
USE_I18N = False
TIME_ZONE = "UTC"

# Data

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
database: dict[str, Any]
if env("DATABASE_URL", default=""):
    database = env.db("DATABASE_URL")
else:
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIRECTORY / "podium.sqlite3"}
if "sqlite" in database["ENGINE"]:
    # With IMMEDIATE, a transaction locks at BEGIN, so two uploads cannot pass one quota check.
    database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
    database["TEST"] = {"NAME": DATA_DIRECTORY / "test.sqlite3"}
DATABASES = {"default": database | {"CONN_MAX_AGE": 300, "CONN_HEALTH_CHECKS": True}}

CACHES = {
    # Rate limits are counted here, so they apply across processes and without the broker.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "podium_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    # Keys include `Campaign.revision`, so an entry is never stale and need not be shared.
    "boards": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "TIMEOUT": None},
}

S3_BUCKET = env("PODIUM_S3_BUCKET", default="")
STORAGES = {
    "default": {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {"bucket_name": S3_BUCKET},
    }
    if S3_BUCKET
    else {
        "BACKEND": "podium.common.storage.DurableStorage",
        "OPTIONS": {"location": DATA_DIRECTORY},
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
BROKER_URL = env("CELERY_BROKER_URL", default="")

STATIC_URL = "/static/"
STATICFILES_DIRS = [
    PACKAGE_DIRECTORY / "static",
    Path(evaluation.__file__).parent / "diagnostics" / "static",
]
WHITENOISE_USE_FINDERS = True  # served from the package, so there is nothing to collect

# Accounts and mail

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword", "UserAttributeSimilarity")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
SENDS_MAIL = bool(env("EMAIL_URL", default=""))
MAILERS = {"default": parse_mailer_url(env("EMAIL_URL", default="") or "consolemail://")}
SILENCED_SYSTEM_CHECKS = ["mail.E001"]  # a site without EMAIL_URL sends no mail, by design
DEFAULT_FROM_EMAIL = (
    env("PODIUM_MAIL_FROM", default="") or f"podium@{urlsplit(SITE_URL).hostname or 'localhost'}"
)
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "mandatory" if SENDS_MAIL else "none"
ACCOUNT_LOGIN_ON_EMAIL_CONFIRMATION = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Podium] "
ACCOUNT_RATE_LIMITS = {"login": "30/m/ip", "login_failed": "10/m/ip,5/5m/key", "signup": "20/m/ip"}
if env("PODIUM_OIDC_URL", default=""):
    oidc_provider = {
        "provider_id": "sso",
        "name": env("PODIUM_OIDC_NAME", default="") or "Single sign-on",
        "client_id": env("PODIUM_OIDC_CLIENT_ID"),
        "secret": env("PODIUM_OIDC_SECRET"),
        "settings": {"server_url": env("PODIUM_OIDC_URL"), "oauth_pkce_enabled": True},
    }
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [oidc_provider]}}

# Security

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if SITE_URL:
    ALLOWED_HOSTS.append(urlsplit(SITE_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
if SITE_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^health$", r"^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    ALLAUTH_TRUSTED_PROXY_COUNT = env.int("PODIUM_PROXY_COUNT", default=1)
SECURE_CSP: dict[str, list[str]] = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "frame-ancestors": [CSP.NONE],
    # Browsers apply this to the redirect that follows a form, as in single sign-on.
    "form-action": [CSP.SELF, *(["https:"] if env("PODIUM_OIDC_URL", default="") else [])],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "json": {
            "()": "pythonjsonlogger.json.JsonFormatter",
            "fmt": "%(levelname)s %(name)s %(process)s %(message)s",
            "timestamp": True,
        }
    },
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": "json",
            "filters": [replace_path_with_route],
        }
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "podium": {"level": env("PODIUM_LOG_LEVEL", default="WARNING")},
    },
}
