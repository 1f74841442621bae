import re
from pathlib import Path

import pytest
from django.conf import settings as installed
from django.test import Client

from tests.support.people import with_password
from tests.support.server import aradus

INLINE = re.compile(r"""<script(?![^>]*\b(src=|type="application/json"))|\s(on[a-z]+=|hx-on)|javascript:""")


@pytest.fixture
def https(settings):
    settings.SECURE_SSL_REDIRECT, settings.SECURE_PROXY_SSL_HEADER = True, ("HTTP_X_FORWARDED_PROTO", "https")
    settings.ALLOWED_HOSTS = ["aradus.example.com", "127.0.0.1"]


def test_the_deployment_check_is_clean_behind_https():
    outside_the_tests = {"ARADUS_URL": "https://aradus.example.com", "DJANGO_ALLOW_ASYNC_UNSAFE": ""}
    checked = aradus("check", "--deploy", "--fail-level", "DEBUG", **outside_the_tests)
    assert checked.stdout == "System check identified no issues (0 silenced).\n", checked.stderr


@pytest.mark.parametrize(("marked", "status"), [("http", 301), ("https", 200), (None, 200)])
def test_only_what_the_proxy_took_over_http_is_redirected(database, https, marked, status):
    headers = {"Host": "aradus.example.com"} | ({"X-Forwarded-Proto": marked} if marked else {})
    assert Client(headers=headers).get("/login/").status_code == status


@pytest.mark.parametrize(("origin", "status"), [("http://127.0.0.1:8000", 302), ("http://127.0.0.1:9", 403)])
def test_forms_on_the_machine_itself_work_over_http(offices, https, origin, status):
    client = Client(enforce_csrf_checks=True, headers={"Host": "127.0.0.1:8000", "Origin": origin})
    form = {"csrfmiddlewaretoken": client.get("/login/").cookies[installed.CSRF_COOKIE_NAME].value}
    assert client.post("/login/", form | with_password(offices[0].membership.user)).status_code == status


def test_no_template_has_an_inline_script():
    templates = list(Path(installed.ASSETS, "templates").rglob("*.html"))
    assert len(templates) > 100
    assert [each.name for each in templates if INLINE.search(each.read_text())] == []
