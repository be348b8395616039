from allauth.account.adapter import get_adapter
from django.contrib import auth
from django.core.exceptions import ValidationError
from django.middleware.csrf import get_token
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.exceptions import Throttled
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.errors import InputError
from webapp.accounts import queries
from webapp.accounts.models import User
from webapp.rest.payloads import body


class Account(Struct):
    id: int
    username: str
    is_admin: bool
    is_demo: bool


class DemoAccount(Struct):
    username: str
    role: str


class Session(Struct):
    user: Account | None
    demo: list[DemoAccount]
    needs_administrator: bool


class Credentials(Struct):
    username: str
    password: str


class DemoChoice(Struct):
    username: str


def signed_in(request: Request) -> User:
    assert isinstance(request.user, User), "the view must require authentication"
    return request.user


def sign_in(request: Request, user: User) -> None:
    auth.login(request._request, user)
    request.user = user


def _session(request: Request) -> Response:
    get_token(request)
    user = request.user
    account = None
    if isinstance(user, User):
        account = Account(user.pk, user.username, user.is_superuser, user.is_demo)
    demo = [DemoAccount(each.username, each.demo_role) for each in queries.demo_accounts()]
    return Response(Session(account, demo, queries.needs_administrator()))


class SessionView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(responses=Session)
    def get(self, request: Request) -> Response:
        """Who is signed in. Also sets the `csrftoken` cookie that writes send as `X-CSRFToken`."""
        return _session(request)

    @extend_schema(request=Credentials, responses=Session)
    def post(self, request: Request) -> Response:
        """Sign in."""
        given = body(request, Credentials)
        try:
            user = get_adapter().authenticate(
                request._request, username=given.username.strip(), password=given.password
            )
        except ValidationError:
            raise Throttled(detail="Too many failed tries. Wait five minutes.") from None
        if user is None or not user.is_active:
            raise InputError("The username or the password is wrong.")
        sign_in(request, user)
        return _session(request)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Sign out."""
        auth.logout(request._request)
        return Response(status=204)


class DemoSessionView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(request=DemoChoice, responses=Session)
    def post(self, request: Request) -> Response:
        """Sign in as one of the demo's accounts, while the demo is served."""
        sign_in(request, queries.demo_accounts().get(username=body(request, DemoChoice).username))
        return _session(request)
