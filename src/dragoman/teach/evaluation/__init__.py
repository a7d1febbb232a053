"""Any installed route, scored on a site's own sentences or recordings just as its users would meet it."""

from dragoman.teach.evaluation.report import page
from dragoman.teach.evaluation.results import Evaluation, Figure, Outcome
from dragoman.teach.evaluation.running import evaluate

__all__ = ["Evaluation", "Figure", "Outcome", "evaluate", "page"]
