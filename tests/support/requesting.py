"""Requests that leave no trace, and say what they wrote and which parameters they read."""

import re
from contextlib import contextmanager

from django.conf import settings
from django.db import connection, transaction
from django.http import QueryDict
from django.test import override_settings

from tests.support import fuzzing

# A page's image is kept the first time that anyone looks at it.
WRITE = re.compile(
    r'^\s*(?:INSERT INTO|UPDATE|DELETE FROM) (?!"intake_rendition"|"django_session"|"aradus_throttle")\S+'
)
BLOCKS = "title extrastyle extrahead nav-global nav-global-side filters content footer"
BARE_FRAME = "".join(f"{{% block {name} %}}{{% endblock %}}" for name in BLOCKS.split())


@contextmanager
def traceless():
    with override_settings(MIDDLEWARE=[*settings.MIDDLEWARE, f"{__name__}.undo_writes"]), fuzzing.offline():
        yield


def unframed():
    """Pages without the menu and the rest of the frame, which is the same on each and most of its cost."""
    (engine,) = settings.TEMPLATES
    loaders = [
        ("django.template.loaders.locmem.Loader", {"admin/base_site.html": BARE_FRAME}),
        "django.template.loaders.filesystem.Loader",
        "django.template.loaders.app_directories.Loader",
    ]
    options = engine["OPTIONS"] | {"loaders": [("django.template.loaders.cached.Loader", loaders)]}
    return override_settings(TEMPLATES=[engine | {"APP_DIRS": False, "OPTIONS": options}])


def undo_writes(view):
    """Middleware that takes back what a request wrote, so that each one meets the same records."""

    def middleware(request):
        written, asked = [], set()

        def watch(execute, sql, *rest):
            result = execute(sql, *rest)
            written.extend(WRITE.findall(sql))
            return result

        for values in (
            request.GET,
            *([] if request.path.startswith(("/v1/", "/hooks/")) else [request.POST]),
        ):
            vars(values)["asked"], values.__class__ = asked, Watched
        with transaction.atomic(), connection.execute_wrapper(watch):
            response = view(request)
            if written and not connection.needs_rollback:
                connection.check_constraints()  # Those that wait for the commit.
            transaction.set_rollback(True)
        response.written, response.asked = written, asked
        return response

    return middleware


class Watched(QueryDict):
    def _note(self, key):
        vars(self).get("asked", set()).add(key)
        return key

    def __getitem__(self, key):
        return super().__getitem__(self._note(key))

    def __contains__(self, key):
        return super().__contains__(self._note(key))

    def getlist(self, key, default=None):
        return super().getlist(self._note(key), default)
