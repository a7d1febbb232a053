"""The errors a user can act on. Each message is one line that names the cause and the remedy."""


class DragomanError(Exception):
    """Base of every error that Dragoman raises on purpose."""


class InputError(DragomanError, ValueError):
    """A file, text, language or setting that cannot be used as given."""


class ModelError(DragomanError):
    """A model that is needed cannot be had, or cannot do what was asked."""


class Unavailable(ModelError):
    """Nothing that can be had here does the job. The rest of a conversation may still work."""
