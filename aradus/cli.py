"""The `aradus` command: Django's manage.py, which also brings up the database for commands that need it."""

import os
import sys

from django.core.management import execute_from_command_line, load_command_class

# These need no settings, apps or database, and skipping them keeps a cold start short.
STANDALONE = {
    "extract": "pipeline",
    "evaluate": "pipeline",
    "generate_invoices": "pipeline",
    "fit_reader": "pipeline",
}


def main() -> None:
    argv = ["aradus", *sys.argv[1:]]
    command = argv[1] if len(argv) > 1 else "help"
    if command in STANDALONE:
        load_command_class(STANDALONE[command], command).run_from_argv(argv)
        return
    os.environ["DJANGO_SETTINGS_MODULE"] = "aradus.settings"
    execute_from_command_line(argv)
