"""One set of settings, safe for production. What differs between sites comes from the environment."""

from annotator import environment, paths

TDAG_HOME = environment.home()
TDAG_URL = environment.public_url()
SECRET_KEY = environment.secret_key(TDAG_HOME)
DATABASES = {"default": environment.database(TDAG_HOME)}
DEBUG = False

INSTALLED_APPS = [
    "annotator",
    "django.contrib.admin.apps.SimpleAdminConfig",  # urls.py loads our admin; commands need not.
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_tasks",
    "django_tasks_db",
    "drf_spectacular",
    "rest_framework",
]
MIDDLEWARE = [
    "annotator.core.middleware.protective_headers",
    "annotator.core.middleware.explain_wrong_address",
    "django.middleware.security.SecurityMiddleware",
    "annotator.core.middleware.refuse_unread",
    "annotator.core.middleware.CompressText",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "annotator.core.idempotency.middleware",
    "annotator.accounts.sessions.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "annotator.accounts.idle_sessions.middleware",
    "annotator.access_log.recording.middleware",
    "annotator.core.unsent_forms.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "annotator.core.refusals.InputErrorMiddleware",
]
ROOT_URLCONF = "annotator.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [paths.TEMPLATES],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["annotator.templatetags.direction", "annotator.templatetags.form_keys"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False
TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend"}}
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 1024**2  # The longest document, pasted and percent-encoded, is 6 MB.
FILE_UPLOAD_MAX_MEMORY_SIZE = 32 * 1024**2
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "annotator.transfer.spooling.SpoolingUploadHandler",
]
DATA_UPLOAD_MAX_NUMBER_FILES = 10_000

# The address

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
FORCE_SCRIPT_NAME = None
if TDAG_URL:
    ALLOWED_HOSTS.append(environment.host_of(TDAG_URL))
    CSRF_TRUSTED_ORIGINS = [environment.origin_of(TDAG_URL)]
    FORCE_SCRIPT_NAME = TDAG_URL.path or None
if TDAG_URL and TDAG_URL.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = TDAG_URL.netloc
    SECURE_REDIRECT_EXEMPT = [r"(^|/)healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS for subdomains and the preload list would bind an institution's other sites. That is for it to choose.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = f"{FORCE_SCRIPT_NAME or ''}/"
# Cookies are shared by all ports of a host, so Django's default names would clash with another Django site's.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "tdag_session", "tdag_csrf"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"  # Its cookie's name cannot be set.
CSRF_FAILURE_VIEW = "annotator.core.refusals.csrf_failure"

STATIC_URL = f"{FORCE_SCRIPT_NAME or ''}/static/"
STATICFILES_DIRS = [paths.STATIC]
WHITENOISE_USE_FINDERS = True
WHITENOISE_ALLOW_ALL_ORIGINS = False

# Accounts

AUTH_USER_MODEL = "annotator.User"
AUTHENTICATION_BACKENDS = ["annotator.backends.PasswordBackend", "annotator.backends.ProviderBackend"]
TDAG_OIDC = environment.provider()
TDAG_PASSWORDS = environment.takes_passwords(TDAG_OIDC)
TDAG_IDLE_SECONDS = environment.idle_seconds()
SESSION_ENGINE = "annotator.accounts.idle_sessions"
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
    {"NAME": "annotator.accounts.passwords.RevokeOnChange"},
]

# The API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotator.accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["annotator.core.api.permissions.IsSignedInAsExpected"],
    "DEFAULT_PARSER_CLASSES": ["annotator.core.api.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "annotator.core.api.paging.Paging",
    "DEFAULT_SCHEMA_CLASS": "annotator.core.api.openapi.Schema",
    "EXCEPTION_HANDLER": "annotator.core.api.errors.describe",
    "URL_FORMAT_OVERRIDE": None,  # `?format=` names a corpus format here.
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "TDAG Annotator",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": [],  # Choices stay with their fields, so that two fields of one name cannot clash.
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "annotator.core.logs.DiscreetFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR"}},
}
