"""`nightsift evaluate`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from classifier.texts import Feature, Method, MethodError
from nightsift.cli.methods import (
    Features,
    chosen_features,
    chosen_names,
    encoder_or_warning,
    rule_fields,
)
from nightsift.cli.options import Json, Owner, installed, settings
from nightsift.cli.output import finish, print_json, print_table, progress_bar, warn
from nightsift.errors import UsageError

if TYPE_CHECKING:
    from classifier.corpus import Corpus
    from crawler.inputs.records import Skipped

_RATES = ("micro_precision", "micro_recall", "micro_f1", "macro_f1", "accuracy", "mean_error")
_COSTS = ("train_seconds", "classify_seconds", "model_bytes")
_RULES_SHOWN = 20


def evaluate(
    name: Annotated[
        str,
        Argument(metavar="CORPUS", help="JSON Lines, a folder of folders, SVMlight, or a topic."),
    ],
    method: Annotated[
        list[str] | None, Option(metavar="NAME", help=f"{', '.join(Method)}, or all (the default).")
    ] = None,
    features: Features = None,
    test: Annotated[Path | None, Option(metavar="CORPUS", help="The part to test on.")] = None,
    folds: Annotated[
        int | None, Option(min=2, max=100, help="Cross-validate, whatever the corpus says.")
    ] = None,
    write_svmlight: Annotated[
        Path | None, Option(metavar="FOLDER", help="Save the corpus as SVMlight files too.")
    ] = None,
    user: Owner = None,
    as_json: Json = False,
) -> None:
    """Measure the classification methods on labelled documents."""
    methods, chosen = _methods(method or ["all"]), chosen_features(features)
    try:
        corpus, skipped = _load(name, test, user)
        if corpus.numbers and (chosen or write_svmlight):
            raise UsageError("An SVMlight file has no texts for --features or --write-svmlight.")
        reports = _reports(corpus, methods, chosen, folds)
        if write_svmlight:
            _export(corpus, chosen, write_svmlight)
    except MethodError as error:
        raise UsageError(str(error)) from error
    if as_json:
        print_json(reports)
    else:
        _print_tables(reports)
    finish(skipped)


def _methods(typed: list[str]) -> list[Method]:
    names = chosen_names(typed, "method", [*Method, "all"])
    return list(Method if "all" in names or not names else map(Method, names))


def _load(name: str, test: Path | None, user: str | None) -> "tuple[Corpus, list[Skipped]]":
    from crawler.inputs.read import is_missing
    from nightsift.corpora.load import from_paths, from_topic
    from nightsift.topics import find_topic

    if test or not is_missing(name):
        return from_paths([path.expanduser() for path in (Path(name), test) if path])
    with installed() as installation, installation.database.read() as session:
        try:
            topic = find_topic(session, name, user)
        except UsageError as error:
            raise UsageError(f"There is no file or folder {name!r}. {error}") from error
        return from_topic(session, topic.id), []


def _reports(
    corpus: "Corpus", methods: list[Method], features: set[Feature], folds: int | None
) -> list[dict[str, Any]]:
    from classifier import evaluation
    from classifier.corpus import divide

    division, total = divide(corpus, folds), len(corpus.classes)
    reports, meanings = [], None
    with progress_bar() as progress:
        wanted = Method.AUTO in methods and not corpus.numbers
        if wanted and (encoder := encoder_or_warning(settings().encoder, progress)):
            meanings = evaluation.embed(
                corpus.documents, encoder, lambda done: progress("Embedding", done, total)
            )
        for done, method in enumerate(methods):
            progress(f"Evaluating {method}", done, len(methods))
            if len(methods) > 1 and not evaluation.applies(method, corpus):
                warn(f"{method} is left out: it needs counts, and some values are negative.")
                continue
            trial = evaluation.evaluate(corpus, division, method, features, meanings)
            reports.append(
                {"method": method, "features": sorted(features), "division": division.name}
                | {"tested": len(trial.truth), "mean_error": trial.mean_error}
                | {name: getattr(trial, name) for name in _COSTS}
                | asdict(trial.figures)
                | {"rules": rule_fields(trial.rules)}
            )
    return reports


def _export(corpus: "Corpus", features: set[Feature], folder: Path) -> None:
    from classifier.svmlight import write_svmlight

    try:
        write_svmlight(corpus, features, folder.expanduser())
    except OSError as error:
        raise UsageError(f"{folder} can't be written ({error.strerror}); name another.") from error


def _print_tables(reports: list[dict[str, Any]]) -> None:
    def table(rows: list[dict[str, Any]], columns: tuple[str, ...]) -> None:
        print()
        print_table([{name: _rounded(row[name]) for name in columns} for row in rows])

    [first, *others] = reports
    print(f"Documents tested: {first['tested']:,}, in {first['division']}.")
    table(reports, ("method", *_RATES, *_COSTS))
    if not others:
        table(first["classes"], ("name", "documents", "precision", "recall", "f1"))
    if not others and (rules := first["rules"]):
        busiest = sorted(rules, key=lambda rule: -rule["decides"])[:_RULES_SHOWN]
        table([rule for rule in rules if rule in busiest], ("rule", "confidence", "decides"))
        if len(rules) > len(busiest):
            print(f"These are the {len(busiest)} busiest of {len(rules):,} rules; --json has all.")


def _rounded(value: object) -> object:
    return f"{value:.3f}" if isinstance(value, float) else value
