"""The one kind of error whose message is meant for users."""


class InputError(Exception):
    """Something that a person supplied cannot be used. The message names the cause."""
