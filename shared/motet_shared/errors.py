"""The errors that Motet reports to people. Each message names the cause and the remedy."""


class MotetError(Exception):
    """Shown as its message alone, never as a traceback."""


class InputError(MotetError):
    """A request, option or file that Motet cannot use as given."""


class ModelError(MotetError):
    """A model that is missing, damaged or in a format that this release cannot read."""


class UnavailableError(MotetError):
    """A service that the work needs did not answer."""
