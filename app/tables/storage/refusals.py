"""Requests that are well formed, but do not fit what the directory now holds."""

from app.errors import InputError


class Missing(InputError):
    """A fact, an edit or a file that is not there."""


class Conflict(InputError):
    """A change that must wait for another."""
