from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from annotator.errors import InputError
from webapp.accounts.models import User


def new_user(*, username: str, password: str) -> User:
    """A checked account that is not saved yet, since hashing is too slow for a transaction."""
    user = User(username=User.normalize_username(username.strip()))
    if User.objects.filter(username__iexact=user.username).exists():
        raise InputError(f"The username {user.username} is taken. Choose another, or sign in.")
    _set_password(user, password)
    return user


def change_password(*, username: str, password: str) -> None:
    """This also signs the person out everywhere."""
    user = User.objects.filter(username__iexact=username, demo_role="").first()
    if user is None:
        raise InputError(f"Nobody has the username {username}.")
    _set_password(user, password)
    user.save(update_fields=["password"])


def _set_password(user: User, password: str) -> None:
    try:
        user.clean_fields(exclude=["password"])
        validate_password(password, user)
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from None
    user.set_password(password)
