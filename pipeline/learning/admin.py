from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path

from aradus.console.pages import RecordAdmin, attempt, page
from aradus.errors import Refused
from aradus.templatetags.console import words
from aradus.tenancy.actors import Actor, Right
from pipeline.documents import pages
from pipeline.learning import accuracy, pauses, templates, trial
from pipeline.learning.editing import TemplateForm
from pipeline.learning.models import Layout, Pause, Tally
from pipeline.review import display


@admin.register(Layout)
class LayoutAdmin(RecordAdmin):
    list_display = ("party", "type", "state", "changed")
    search_fields = ("counterparty__name",)
    ordering = ("-misfits",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Layout]:
        return Layout.objects.prefetch_related("counterparty", "policy").order_by(*self.ordering)

    def get_urls(self) -> list[URLPattern]:
        return [
            *super().get_urls(),
            self.action_path("switch/", self.switch, "switch_template"),
            self.action_path("test/", self.test, "test_template"),
        ]

    def party(self, layout: Layout) -> str:
        return layout.counterparty.name

    def type(self, layout: Layout) -> str:
        return words(layout.document_type)

    def state(self, layout: Layout) -> str:
        return layout.state

    def changed(self, layout: Layout) -> Any:
        return layout.policy.created_at

    def detail(self, request: HttpRequest, row: Layout) -> HttpResponse:
        actor = Actor.from_request(request)
        form = TemplateForm(templates.of(row), request.POST or None)
        if form.is_valid():
            attempt(
                request, lambda: templates.edit(actor=actor, layout=row, template=form.edited), "It is saved."
            )
            return redirect(row)
        return self._show(request, row, form)

    def switch(self, request: HttpRequest, row: Layout) -> HttpResponse:
        actor, on = Actor.from_request(request), "on" in request.POST
        done = "The template is in use again." if on else "The template is switched off, and learns no more."
        attempt(request, lambda: templates.switch(actor=actor, layout=row, on=on), done)
        return redirect(row)

    def test(self, request: HttpRequest, row: Layout) -> HttpResponse:
        template, sample = templates.of(row), request.FILES.get("sample")
        try:
            Actor.from_request(request).require(Right.UPLOAD)
            if sample:
                result = trial.run(template, trial.pages_of(sample.read()))
            elif row.example:
                result = trial.run(template, pages.words(row.example))
            else:
                raise Refused("Its example has been purged. Choose a file.", code="invalid")
        except Refused as refusal:
            messages.error(request, str(refusal))
            return redirect(row)
        return self._show(request, row, TemplateForm(template), trial=result, sample=sample and sample.name)

    def _show(self, request: HttpRequest, row: Layout, form: TemplateForm, **context: Any) -> HttpResponse:
        return page(
            request,
            "pipeline/learning/template.html",
            f"Template for {row}",
            layout=row,
            form=form,
            viewer=row.example and display.viewer(row.example, []),
            versions=templates.versions(row)[:20],
            editable=Actor.from_request(request).may(Right.ADMINISTER),
            **context,
        )


@admin.register(Tally)
class AccuracyAdmin(RecordAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [path("", self.admin_site.admin_view(self.show), name="pipeline_tally_changelist")]

    def show(self, request: HttpRequest) -> HttpResponse:
        may_resume = Actor.from_request(request).may(Right.ADMINISTER)
        return page(
            request, "pipeline/learning/accuracy.html", "Accuracy", may_resume=may_resume, **accuracy.report()
        )


@admin.register(Pause)
class PauseAdmin(RecordAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [self.action_path("resume/", self.resume, "resume_automation")]

    def resume(self, request: HttpRequest, row: Pause) -> HttpResponse:
        actor = Actor.from_request(request)
        attempt(request, lambda: pauses.resume(actor=actor, pause=row), "Automation is resumed.")
        return redirect("admin:pipeline_tally_changelist")
