"""Translating with what volunteers taught: transfer rules, phrases and stored examples under one decoder."""

from dragoman.translate.rules.model import RuleModel
from dragoman.translate.rules.translator import Explanation, RuleTranslator, Step

__all__ = ["Explanation", "RuleModel", "RuleTranslator", "Step"]
