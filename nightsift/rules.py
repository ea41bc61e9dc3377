"""The user's rules, which have the last word over the model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum

from classifier.texts import Verdict
from crawler.matching import Content
from crawler.query import parse


class Rule(StrEnum):
    """In order of precedence. A site is kept as its name, and the others as queries."""

    BLOCK = "block"
    NEVER = "never"
    ALWAYS = "always"
    MUST = "must"


class Rules:
    def __init__(self, typed: Mapping[str, Sequence[str]]) -> None:
        self._rules = [
            (rule, one, parse(f"site:{one}" if rule is Rule.BLOCK else one))
            for rule in Rule
            for one in typed.get(rule, ())
        ]

    def blocks(self, url: str | None) -> bool:
        site = Content("", url)
        return any(site.fits(query) for rule, _, query in self._rules if rule is Rule.BLOCK)

    def apply(self, verdict: Verdict, content: Content) -> Verdict:
        for rule, typed, query in self._rules:
            if content.fits(query) == (rule is not Rule.MUST):
                reason = _REASONS[rule].format(typed)
                keep = rule is Rule.ALWAYS
                agreed = verdict.reasons if keep and verdict.relevant else ()
                return replace(verdict, relevant=keep, reasons=(reason, *agreed), doubt=None)
        return verdict


_REASONS = {
    Rule.BLOCK: "From {}, which you block",
    Rule.NEVER: "Has {}, which you never want",
    Rule.ALWAYS: "Has {}, which you always keep",
    Rule.MUST: "Lacks {}, which you require",
}


def is_ruling(reason: str) -> bool:
    """Whether a verdict's reason is one of the user's rules."""
    return reason.endswith(tuple(form.partition("{}")[2] for form in _REASONS.values()))
