from django.contrib import admin
from django.urls import include, path
from django.views.decorators.http import require_POST

from aradus.console.access import for_admins
from erp import console
from erp.legacy import console as legacy
from erp.reconciliation import console as reconciliation

for_members = admin.site.admin_view

urlpatterns = [
    path("v1/erp/", include("erp.api")),
    path("erp/", for_members(console.overview), name="erp"),
    path("", include("erp.exporting.urls")),
    path("migration/", for_members(legacy.overview), name="migration"),
    path("erp/reconciliation/", for_members(reconciliation.show), name="reconciliation"),
    path("erp/integrations/<uuid:pk>/", for_admins(console.set_up), name="erp_set_up"),
    path("erp/integrations/<uuid:pk>/mode", for_admins(require_POST(console.set_mode)), name="erp_mode"),
    path("erp/integrations/<uuid:pk>/sync", for_members(require_POST(console.sync)), name="erp_sync"),
    path("erp/companies/<uuid:pk>/", for_admins(require_POST(console.map_company)), name="erp_company"),
    path("erp/links/<uuid:pk>/", for_members(console.link_page), name="erp_link"),
    path("erp/links/<uuid:pk>/retry", for_members(require_POST(console.retry)), name="erp_retry"),
]
