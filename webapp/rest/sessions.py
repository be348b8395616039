from rest_framework import authentication
from rest_framework.request import Request


class SessionAuthentication(authentication.SessionAuthentication):
    def authenticate_header(self, request: Request) -> str:
        """Makes "not signed in" a 401, which the pages tell from "not allowed"."""
        return "Session"
