from django.contrib import admin
from django.urls import path

from settlement.statements import api, screen

urlpatterns = [
    path("statements/", admin.site.admin_view(screen.show), name="check_statement"),
    path("v1/parties/<uuid:party_id>/statement-check", api.StatementCheck.as_view()),
]
