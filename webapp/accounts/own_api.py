"""One's own password and tokens."""

from django.contrib.auth import update_session_auth_hash
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.errors import InputError
from webapp.accounts import queries, services, tokens
from webapp.accounts.api import owner_of, signed_in
from webapp.accounts.payloads import (
    MadeToken,
    NewToken,
    PasswordChange,
    PeopleList,
    Person,
    TokenList,
    TokenSummary,
)
from webapp.accounts.permissions import HasOwnAccount, WithoutToken
from webapp.rest.payloads import body


class OwnView(APIView):
    permission_classes = [HasOwnAccount, WithoutToken]


class AccountView(OwnView):
    @extend_schema(responses=Person)
    def get(self, request: Request) -> Response:
        (person,) = PeopleList.of(queries.people().filter(pk=signed_in(request).pk)).people
        return Response(person)


class PasswordView(OwnView):
    @extend_schema(request=PasswordChange, responses={204: None})
    def put(self, request: Request) -> Response:
        """Change the caller's password. Their other sessions end, and their tokens stay."""
        user, change = signed_in(request), body(request, PasswordChange)
        if owner_of(request, user.username, change.current) != user:
            raise InputError("The current password is wrong. An administrator can reset it.")
        services.change_password(user=user, password=change.password)
        update_session_auth_hash(request._request, user)
        return Response(status=204)


class TokensView(OwnView):
    @extend_schema(responses=TokenList)
    def get(self, request: Request) -> Response:
        return Response(TokenList.of(signed_in(request)))

    @extend_schema(request=NewToken, responses={201: MadeToken})
    def post(self, request: Request) -> Response:
        """Make a token, to be sent as `Authorization: Bearer SECRET`."""
        user, new = signed_in(request), body(request, NewToken)
        token, secret = tokens.create_token(user=user, name=new.name, days=new.days, by=user)
        return Response(MadeToken(TokenSummary.of(token), secret), status=201)


class TokenView(OwnView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, key: int) -> Response:
        """Revoke one of the caller's tokens."""
        user = signed_in(request)
        tokens.revoke_token(token=user.tokens.get(pk=key), by=user)
        return Response(status=204)
