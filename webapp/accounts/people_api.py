"""Everyone's accounts, for administrators."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.errors import InputError
from webapp.accounts import queries, services
from webapp.accounts.api import signed_in
from webapp.accounts.models import User
from webapp.accounts.payloads import PeopleList, PersonChange, ResetPath
from webapp.accounts.permissions import IsAdministrator, WithoutToken
from webapp.rest.payloads import body


class AdministratorView(APIView):
    permission_classes = [IsAdministrator, WithoutToken]

    def other(self, person: int) -> User:
        if person == self.request.user.pk:
            raise InputError("You could lock yourself out, so another administrator must do this.")
        return queries.people().get(pk=person)


class PeopleView(AdministratorView):
    @extend_schema(responses=PeopleList)
    def get(self, request: Request) -> Response:
        return Response(PeopleList.of(queries.people()))


class PersonView(AdministratorView):
    @extend_schema(request=PersonChange, responses={204: None})
    def patch(self, request: Request, person: int) -> Response:
        """Deactivate or reactivate someone, or say whether they are an administrator."""
        user, change = self.other(person), body(request, PersonChange)
        services.change_person(
            user=user, is_active=change.is_active, is_admin=change.is_admin, by=signed_in(request)
        )
        return Response(status=204)


class PersonResetView(AdministratorView):
    @extend_schema(request=None, responses={201: ResetPath})
    def post(self, request: Request, person: int) -> Response:
        """End their password, sessions, tokens and single sign-on, and make a one-time link."""
        path = services.start_reset(user=self.other(person), by=signed_in(request))
        return Response(ResetPath(path, services.RESET_HOURS), status=201)
