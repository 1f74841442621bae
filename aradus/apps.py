from django.apps import AppConfig
from django.contrib.admin.apps import AdminConfig
from django.utils.module_loading import autodiscover_modules


class AradusConfig(AppConfig):
    name = "aradus"

    def ready(self) -> None:
        autodiscover_modules("registrations")


class ConsoleConfig(AdminConfig):
    default_site = "aradus.console.site.Console"
