"""Turning an exception into a line for the page, and into a log entry that holds nobody's words."""

import logging
import traceback

from dragoman.errors import DragomanError
from dragoman.web.limits import Refused

log = logging.getLogger(__name__)


def explain(error: BaseException) -> str:
    if isinstance(error, DragomanError | Refused):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    # An exception's message may quote what was said, so only its kind and its place are kept.
    log.error("%s at\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
    return "something went wrong inside Dragoman; please try again"
