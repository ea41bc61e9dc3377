"""What the commands that take `--method` and `--features` share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Option

from classifier.texts import (
    LEAST_OF_EACH_KIND,
    Feature,
    LearntRule,
    Method,
    MethodError,
    Text,
    has_both_kinds,
)
from nightsift.cli.output import print_table, warn
from nightsift.errors import EncoderError, UsageError
from nightsift.run.progress import Progress

if TYPE_CHECKING:
    from classifier.encoder import Embedder
    from classifier.model import Model

Features = Annotated[
    list[str] | None,
    Option(metavar="NAMES", help=f"To count beside words, of: {', '.join(Feature)}."),
]


def chosen_names(typed: Sequence[str], noun: str, known: Sequence[str]) -> list[str]:
    """An option can be repeated, or given names with commas between them."""
    names = " ".join(typed).lower().replace(",", " ").split()
    if unknown := [name for name in names if name not in known]:
        raise UsageError(f"There is no {noun} {unknown[0]!r}; choose among {', '.join(known)}.")
    return list(dict.fromkeys(names))


def chosen_features(typed: list[str] | None) -> set[Feature]:
    names = chosen_names(typed or (), "feature", list(Feature))
    if Feature.ROLES in names:
        _check_parser()
    return set(map(Feature, names))


def _check_parser() -> None:
    from classifier.roles import roles

    try:
        roles(Text("", ""))
    except MethodError as error:
        raise UsageError(str(error)) from error


def encoder_or_warning(name: str, progress: Progress) -> "Embedder | None":
    from nightsift.encoder import load_encoder

    try:
        return load_encoder(name, progress)
    except EncoderError as error:
        warn(f"{error}.")
        return None


def warn_of_method(method: Method, relevant: int, irrelevant: int) -> None:
    if method is not Method.AUTO and not has_both_kinds(relevant, irrelevant):
        warn(
            f"{method} sorts only the subtopics; to decide relevance too, it needs"
            f" {LEAST_OF_EACH_KIND} relevant and {LEAST_OF_EACH_KIND} irrelevant examples."
        )


def rules_of(model: "Model | None") -> dict[str, list[LearntRule]]:
    return {
        "relevance_rules": model.relevance_rules if model else [],
        "subtopic_rules": model.subtopic_rules if model else [],
    }


def rule_fields(rules: Sequence[LearntRule]) -> list[dict[str, object]]:
    return [{"rule": str(rule)} | vars(rule) for rule in rules]


def print_rules(heading: str, rules: Sequence[LearntRule]) -> None:
    if rules:
        print()
        rows = [
            {heading: str(rule), "confidence": f"{rule.confidence:.3f}", "decides": rule.decides}
            for rule in rules
        ]
        print_table(rows)
