from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from annotator.errors import InputError
from webapp.accounts.models import User


def new_user(*, username: str, password: str) -> User:
    """A checked account that is not saved yet, since hashing is too slow for a transaction."""
    user = User(username=User.normalize_username(username.strip()))
    if User.objects.filter(username__iexact=user.username).exists():
        raise InputError(f"The username {user.username} is taken. Choose another, or sign in.")
    try:
        user.clean_fields(exclude=["password"])
        validate_password(password, user)
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from None
    user.set_password(password)
    return user
