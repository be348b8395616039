"""Every failure of the API is `{"detail": "a message for the user"}`."""

from typing import Any

from django.core.exceptions import ObjectDoesNotExist, SuspiciousOperation
from django.http import HttpRequest, JsonResponse
from msgspec import Struct
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotator.errors import InputError

_NOT_FOUND = "There is no such thing here, or you are not a member of its project."


class Problem(Struct):
    detail: str


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, InputError | SuspiciousOperation):
        return Response(Problem(str(error)), status=400)
    if isinstance(error, ObjectDoesNotExist):
        return Response(Problem(_NOT_FOUND), status=404)
    return exception_handler(error, context)


def not_found(request: HttpRequest, exception: Exception) -> JsonResponse:
    return JsonResponse({"detail": _NOT_FOUND}, status=404)


def server_error(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"detail": "The server failed. Its log has the cause."}, status=500)
