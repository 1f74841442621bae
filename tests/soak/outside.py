"""Other systems that fail on demand. The product has no part in it."""

import socket
from collections import Counter, deque
from contextlib import suppress

from werkzeug.test import run_wsgi_app
from werkzeug.wrappers import Response


class Flaky:
    """Stands in front of a Flask app. Each of `faults` meets one write, before or after the app has done it."""

    def __init__(self, app):
        self.inner, app.wsgi_app = app.wsgi_app, self
        self.faults, self.met, self.is_down = deque(), Counter(), False

    def __call__(self, environ, start):
        is_write = environ["REQUEST_METHOD"] != "GET" and not environ["PATH_INFO"].endswith("/token")
        when, fault = ("before", refuse) if self.is_down else (None, None)
        if is_write and not fault:
            with suppress(IndexError):
                when, fault = self.faults.popleft()
        if not fault:
            return self.inner(environ, start)
        self.met[when] += 1
        if when == "after":
            run_wsgi_app(self.inner, environ, buffered=True)
        return (fault(environ) or time_out(environ))(environ, start)


def refuse(environ):
    return Response(status=503)


def time_out(environ):
    return Response(status=504)


def hang_up(environ):
    with suppress(OSError):
        environ["werkzeug.socket"].shutdown(socket.SHUT_RDWR)
