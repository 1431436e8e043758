"""The errors that users see. Each message names the cause and, where there is one, the fix."""


class TsqaError(Exception):
    """Shown as a message, never as a traceback."""


class InputError(TsqaError):
    """A file, fact or setting that cannot be used."""


class Unanswerable(InputError):
    """A program that is well formed, and yet is refused. No less likely reading may answer in its place."""


class ModelError(TsqaError):
    """A model directory or encoder that is missing, damaged or from another release."""


class NotUnderstood(TsqaError):
    """A question that cannot be read; it becomes the status `not_understood`."""
