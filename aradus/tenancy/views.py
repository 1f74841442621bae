from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from aradus.tenancy import credentials
from aradus.tenancy.context import tenant
from aradus.tenancy.middleware import SESSION_KEY


@require_GET
@never_cache
def sign_in(request: HttpRequest, secret: str) -> HttpResponse:
    user = None
    if organization_id := credentials.organization_of(secret):
        with tenant(organization_id):
            user = credentials.use_link(secret)
    if user is None or not user.is_active:
        messages.error(request, "That sign-in link has expired or has been used. Ask for a new one.")
        return redirect("admin:login")
    auth.login(request, user)
    request.session[SESSION_KEY] = str(organization_id)
    return redirect("/")
