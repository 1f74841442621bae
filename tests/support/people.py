"""People at the sign-in page."""

import itertools
import time

from allauth.mfa.totp.internal import auth

from tests.support.office import OutsideClient

PASSWORD = "a long walk by the harbour"
_addresses = (f"192.0.2.{number}" for number in itertools.count(1))


def visitor(**headers):
    """Each has an address of their own, or one test would use up another's attempts."""
    return OutsideClient(REMOTE_ADDR=next(_addresses), headers=headers)


def is_in(client):
    return client.get("/pipeline/workitem/").status_code == 200


def with_password(user):
    user.set_password(PASSWORD)
    user.save()
    return {"login": user.email, "password": PASSWORD}


def with_app(user):
    """Returns the app's secret."""
    secret = auth.generate_totp_secret()
    auth.TOTP.activate(user, secret)
    return secret


def code(secret):
    return auth.format_hotp_value(auth.hotp_value(secret, int(time.time()) // 30))
