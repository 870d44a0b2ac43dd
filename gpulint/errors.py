"""The failures that end in one clear line and exit status 2."""


class GpulintError(Exception):
    """gpulint could not do its job. The message names the file and the cause."""


class LimitError(GpulintError):
    """An input is past one of the bounds in limits.py. The catcher adds the file's name."""
