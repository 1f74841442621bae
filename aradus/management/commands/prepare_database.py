import secrets
from typing import Any
from urllib.parse import quote

import psycopg
from django.core.management.base import BaseCommand, CommandError, CommandParser

from aradus.runtime import roles


class Command(BaseCommand):
    help = "Creates a database and its two roles on your own PostgreSQL server, and prints their URLs."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("url", help="a superuser's connection URL")
        parser.add_argument("--name", default="aradus", help="of the database (default: aradus)")

    def handle(self, *args: Any, url: str, name: str, **options: Any) -> None:
        passwords = {"runtime": secrets.token_hex(24), "owner": secrets.token_hex(24)}
        try:
            with psycopg.connect(url, autocommit=True) as connection:
                if not roles.prepare(connection, name, passwords):
                    raise CommandError(f"The database {name} already exists.")
                server = f"{quote(connection.info.host, safe='')}:{connection.info.port}"
        except psycopg.Error as error:
            raise CommandError(error) from error
        for variable, kind in (("DATABASE_URL", "runtime"), ("DATABASE_OWNER_URL", "owner")):
            self.stdout.write(f"{variable}=postgresql://{name}_{kind}:{passwords[kind]}@{server}/{name}")
