"""Runs episodes: the referee, the seats and the partners."""


class InputError(ValueError):
    """Something the user supplied cannot be used. The message names the cause and the fix."""
