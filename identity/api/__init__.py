from django.urls import path
from rest_framework.routers import SimpleRouter

from identity.api import views

router = SimpleRouter(trailing_slash=False, use_regex_path=False)
router.register("parties", views.Parties, basename="party")
router.register("contacts", views.Contacts, basename="contact")
router.register("bank-accounts", views.BankAccounts, basename="bank-account")
router.register("products", views.Products, basename="product")
router.register("aliases", views.Aliases, basename="alias")
router.register("vessels", views.Vessels, basename="vessel")
urlpatterns = [*router.urls, path("match", views.match)]
