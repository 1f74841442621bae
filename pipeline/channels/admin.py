"""The mail log."""

from io import BytesIO
from typing import Any
from uuid import UUID

from django.contrib import admin
from django.db.models import Exists, OuterRef, QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.urls import URLPattern

from aradus.console.pages import RecordAdmin, attempt, page
from aradus.tenancy.actors import Actor
from intake import files
from intake.models import Message
from pipeline.channels import messages, webhooks
from pipeline.channels.models import Attachment
from pipeline.inbox import queries as inbox


class Outcome(admin.SimpleListFilter):
    title = parameter_name = "outcome"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("documents", "Gave documents"), ("nothing", "Gave nothing")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        gave = Exists(Attachment.objects.filter(message=OuterRef("id"), item__isnull=False))
        return queryset.filter(gave if self.value() == "documents" else ~gave) if self.value() else queryset


@admin.register(Message)
class MessageAdmin(RecordAdmin):
    list_display = ("title", "sent_by", "channel", "outcome", "received")
    list_filter = (Outcome, "channel")
    search_fields = ("subject", "sender", "sender_name", "file_name")
    change_list_template = "channels/log.html"

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        return super().changelist_view(
            request, {"title": "Mail log", "addresses": webhooks.addresses(vars(request)["organization"])}
        )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Message]:
        return Message.objects.prefetch_related("attachments").order_by("-id")

    def get_urls(self) -> list[URLPattern]:
        attachment = "attachments/<uuid:attachment_id>"
        return [
            *super().get_urls(),
            self.row_path("original", self.download, "original_message"),
            self.row_path(f"{attachment}/original", self.download, "original_attachment"),
            self.action_path(f"{attachment}/take/", self.take, "take_attachment"),
        ]

    @admin.display(description="Subject")
    def title(self, row: Message) -> str:
        return row.title

    @admin.display(description="From")
    def sent_by(self, row: Message) -> str:
        return row.sent_by

    def received(self, row: Message) -> Any:
        return row.created_at

    def outcome(self, row: Message) -> str:
        if not row.unpacked_at:
            return "Being unpacked"
        rows = list(row.attachments.all())
        taken = sum(bool(each.item_id) for each in rows)
        ignored = sum(not each.item_id and not each.is_text for each in rows)
        said = f"{taken} file{pluralize(taken)} taken in" if taken else "Nothing taken in"
        return f"{said}, {ignored} ignored" if ignored else said

    def detail(self, request: HttpRequest, row: Message) -> HttpResponse:
        rows = sorted(row.attachments.all(), key=lambda each: (not each.item_id, each.position))
        items = inbox.items().in_bulk([each.item_id for each in rows if each.item_id])
        listed = [(each, items.get(each.item_id)) for each in rows]
        return page(request, "channels/message.html", row.title, mail=row, attachments=listed)

    def download(self, request: HttpRequest, row: Message, attachment_id: UUID | None = None) -> FileResponse:
        artifact, name = row.artifact, row.file_name
        if attachment_id:
            attachment = get_object_or_404(row.attachments, id=attachment_id)
            if attachment.artifact is None:
                raise Http404
            artifact, name = attachment.artifact, "message.html" if attachment.is_text else attachment.name
        content = BytesIO(files.original(artifact))
        return FileResponse(
            content, as_attachment=True, filename=name, content_type="application/octet-stream"
        )

    def take(self, request: HttpRequest, row: Message, attachment_id: UUID) -> HttpResponse:
        actor, attachment = Actor.from_request(request), get_object_or_404(row.attachments, id=attachment_id)
        attempt(request, lambda: messages.take_after_all(actor=actor, attachment=attachment), "Taken in.")
        return redirect(row)
