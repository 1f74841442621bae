"""The `aradus` command: Django's manage.py, which also brings up the database for commands that need it."""

import os
import sys

import django
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.utils.module_loading import import_string

from aradus.errors import StartupError

# These need no settings, apps or database, and skipping them keeps a cold start short.
STANDALONE = {
    "extract": "pipeline",
    "evaluate": "pipeline",
    "generate_invoices": "pipeline",
    "fit_reader": "pipeline",
}
WITHOUT_DATABASE = {"check", "diffsettings", "prepare_database", "spectacular"}
AS_OWNER = {"backup", "restore", "makemigrations", "migrate", "showmigrations", "sqlmigrate"}
UNCHECKED = {*AS_OWNER, "adopt", "doctor"}


def main() -> None:
    argv = ["aradus", *sys.argv[1:]]
    command = argv[1] if len(argv) > 1 else "help"
    try:
        _run(command, argv)
    except StartupError as error:
        sys.exit(f"aradus: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _run(command: str, argv: list[str]) -> None:
    if command in STANDALONE:
        os.environ.pop("DJANGO_SETTINGS_MODULE", None)
        load_command_class(STANDALONE[command], command).run_from_argv(argv)
        return
    os.environ["DJANGO_SETTINGS_MODULE"] = "aradus.settings"
    os.environ["ARADUS_CONNECT_AS"] = "owner" if command in AS_OWNER else "runtime"
    django.setup()
    if command in WITHOUT_DATABASE or command not in get_commands() or {"-h", "--help"} & set(argv):
        execute_from_command_line(argv)
        return
    with import_string("aradus.runtime.database.running")(checked=command not in UNCHECKED):
        execute_from_command_line(argv)
