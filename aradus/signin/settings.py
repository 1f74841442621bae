"""The settings of django-allauth, and of what a browser may load. docs/sign-in.md gives the reasons."""

import os

AUTH_USER_MODEL = "aradus.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
PASSWORD_RESET_TIMEOUT = 3600

ACCOUNT_ADAPTER = "aradus.signin.adapters.Accounts"
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_ENABLED = False
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_REAUTHENTICATION_REQUIRED = True
# A whole office may share one address.
ACCOUNT_RATE_LIMITS = {
    "login": "120/m/ip",
    "login_failed": "30/m/ip,5/5m/key",
    "reset_password": "20/m/ip,5/h/key",
}
ALLAUTH_TRUSTED_PROXY_COUNT = int(os.environ.get("ARADUS_PROXIES") or 0)
CACHES = {
    # Here allauth counts attempts and notes used codes, so every process on every machine must share it.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "aradus_throttle",
        "OPTIONS": {"MAX_ENTRIES": 20_000},
    },
    "process": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
}

MFA_ADAPTER = "aradus.signin.adapters.SecondFactors"
MFA_ALLOW_UNVERIFIED_EMAIL = True
MFA_TOTP_ISSUER = "Aradus"
MFA_TOTP_TOLERANCE = 1

SOCIALACCOUNT_ADAPTER = "aradus.signin.adapters.SingleSignOn"
SOCIALACCOUNT_EMAIL_AUTHENTICATION = True
# A browser would hold a form's redirect to the provider against `form-action`.
SOCIALACCOUNT_LOGIN_ON_GET = True
SOCIALACCOUNT_PROVIDERS = {}
if _issuer := os.environ.get("ARADUS_OIDC_ISSUER", "").rstrip("/"):
    SOCIALACCOUNT_PROVIDERS["openid_connect"] = {
        "APP": {
            "provider_id": "oidc",
            "name": os.environ.get("ARADUS_OIDC_NAME") or "single sign-on",
            "client_id": os.environ.get("ARADUS_OIDC_CLIENT_ID", ""),
            "secret": os.environ.get("ARADUS_OIDC_CLIENT_SECRET", ""),
            "settings": {
                "server_url": _issuer,
                "oauth_pkce_enabled": True,
                "verified_email": os.environ.get("ARADUS_OIDC_DOMAINS", "").replace(",", " ").split(),
            },
        }
    }

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "script-src": ["'self'", "'unsafe-eval'"],  # The theme's Alpine compiles its attributes.
        "style-src": ["'self'", "'unsafe-inline'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}
