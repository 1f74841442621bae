from django.urls import path
from rest_framework.routers import SimpleRouter

from pipeline.api import rereading
from pipeline.api.extractions import Extractions
from pipeline.api.schemas import schema
from pipeline.api.tasks import Tasks
from pipeline.channels.api import mail
from pipeline.linking.api import links
from pipeline.parties.api import matches

router = SimpleRouter(trailing_slash=False, use_regex_path=False)
router.register("extractions", Extractions, basename="extraction")
router.register("tasks", Tasks, basename="task")
urlpatterns = [
    *router.urls,
    path("extractions/<uuid:pk>/matches", matches),
    path("extractions/<uuid:pk>/links", links),
    path("mail", mail),
    path("extractions/<uuid:pk>/file", rereading.file),
    path("extractions/<uuid:pk>/split", rereading.split),
    path("extractions/<uuid:pk>/reprocess", rereading.reprocess),
    path("extractions/<uuid:pk>/shadow", rereading.shadow),
    path("schemas/<str:schema_id>", schema),
]
