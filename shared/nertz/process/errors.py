"""The error that a command shows to its operator."""


class OperatorError(Exception):
    """Something that the operator can put right.

    The message says what happened and what to do. It is printed with no traceback.
    """
