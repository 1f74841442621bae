"""The web server: gunicorn, on a socket that the supervisor opened."""

import socket
from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from aradus.errors import StartupError

DEFAULT_PORT = 8000


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise StartupError(
            f"Cannot listen on {host} port {port}: {error}. Choose another with --port."
        ) from error


class Log(Logger):
    """Writes to our log, since gunicorn's own would quote addresses and errors."""

    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.handlers, self.error_log.propagate = [], True


class WebServer(BaseApplication):
    def __init__(self, listener: socket.socket, processes: int) -> None:
        self.application = WSGIHandler()
        self.options: dict[str, Any] = {
            "bind": f"fd://{listener.fileno()}",
            "workers": processes,
            "worker_class": "gthread",
            "threads": 4,
            "graceful_timeout": 5,
            "loglevel": "warning",
            "logger_class": Log,
            "control_socket_disable": True,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        return self.application
