from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from aradus.api.fields import AmountField, read
from aradus.api.parsing import JsonParser
from aradus.errors import Refused
from aradus.imports import forms
from aradus.imports.tables import Options
from identity import queries as identity
from settlement.statements import checking
from settlement.statements.forms import table_of
from settlement.statements.matching import Status


class StatementSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(required=False, help_text="CSV or Excel.")
    text = serializers.CharField(default="", trim_whitespace=False, help_text="Rows under a row of headers.")
    entity = serializers.UUIDField(default=None, help_text="Only the bills of this company of ours.")
    as_of = serializers.DateField(default=None, help_text="Our later bills are not reported as missing.")
    sheet = serializers.CharField(default="")
    columns = serializers.JSONField(default=dict, help_text='Headers by column, such as {"number": "Beleg"}.')
    decimal_mark = serializers.ChoiceField(forms.NUMBERS, default="")
    dates = serializers.ChoiceField(forms.DATES, default="")

    def validate_columns(self, columns: Any) -> dict[str, str]:
        return serializers.DictField(child=serializers.CharField(allow_blank=True)).run_validation(columns)


class TheirLineSerializer(serializers.Serializer[Any]):
    row = serializers.IntegerField()
    number = serializers.CharField()
    date = serializers.DateField(source="day", allow_null=True)
    amount = AmountField(currency="currency", allow_null=True)
    outstanding = AmountField(currency="currency", allow_null=True)
    currency = serializers.CharField()


class OurLineSerializer(serializers.Serializer[Any]):
    bill_id = serializers.UUIDField()
    number = serializers.CharField()
    date = serializers.DateField(source="day", allow_null=True)
    amount = AmountField(currency="currency")
    balance = AmountField(currency="currency")
    currency = serializers.CharField()
    is_payment = serializers.BooleanField()


class FindingSerializer(serializers.Serializer[Any]):
    status = serializers.ChoiceField(Status.choices)
    theirs = TheirLineSerializer(allow_null=True)
    ours = OurLineSerializer(allow_null=True)
    remark = serializers.CharField()


class BadRowSerializer(serializers.Serializer[Any]):
    row = serializers.IntegerField()
    cause = serializers.CharField()


class StatementCheckSerializer(serializers.Serializer[Any]):
    counts = serializers.DictField(child=serializers.IntegerField())
    lines = FindingSerializer(source="findings", many=True)
    bad_rows = BadRowSerializer(source="problems", many=True)
    notes = serializers.ListField(child=serializers.CharField())


class StatementCheck(APIView):
    """Checks a supplier's statement line by line against our bills, notes and payments. It writes nothing."""

    parser_classes = (JsonParser, MultiPartParser)

    @extend_schema(request=StatementSerializer, responses=StatementCheckSerializer)
    def post(self, request: Request, party_id: UUID) -> Response:
        party = get_object_or_404(identity.parties(), id=party_id)
        given = read(request, StatementSerializer)
        entity = given["entity"] and identity.parties().filter(id=given["entity"], is_own=True).first()
        if given["entity"] and not entity:
            raise Refused("`entity` is not one of our companies.", code="unknown_party")
        conventions = {"number": given["decimal_mark"], "date": given["dates"]}
        options = Options(sheet=given["sheet"], mapping=given["columns"], conventions=conventions)
        table = table_of(given.get("file"), given["text"], options)
        result = checking.check(table, party=party, entity=entity, as_of=given["as_of"])
        return Response(StatementCheckSerializer(result).data)
