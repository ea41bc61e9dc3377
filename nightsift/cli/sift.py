"""`nightsift sift`."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Option

from classifier.texts import (
    LEAST_OF_EACH_KIND,
    Feature,
    Method,
    MethodError,
    Strictness,
    has_both_kinds,
)
from nightsift.cli.options import Inputs, Json, settings
from nightsift.cli.output import finish, print_json, print_rows, progress_bar, warn
from nightsift.errors import EncoderError, UsageError
from nightsift.run.progress import Progress

if TYPE_CHECKING:
    from classifier.encoder import Embedder


Features = Annotated[
    list[str] | None,
    Option(metavar="NAMES", help=f"To count beside words, of: {', '.join(Feature)}."),
]


def sift(
    inputs: Inputs,
    examples: Annotated[
        list[str] | None, Option(metavar="INPUT", help="A file, folder or URL; can be repeated.")
    ] = None,
    query: Annotated[
        str | None, Option(metavar="Q", help="Decides where there is no relevant example.")
    ] = None,
    method: Annotated[Method, Option(help="The classification method.")] = Method.AUTO,
    features: Features = None,
    strictness: Annotated[Strictness, Option(help="How much to keep.")] = Strictness.BALANCED,
    as_json: Json = False,
) -> None:
    """Judge documents against examples, with no database."""
    from nightsift import sifting
    from nightsift.definitions import parsed
    from nightsift.inputs import read_documents, to_judge, to_learn_from

    chosen = chosen_features(features)
    configured = settings()
    asked = parsed(query) if query else None
    with progress_bar() as progress:
        network = (configured.allow_networks, configured.host_delay)
        given, unusable = to_learn_from(read_documents(examples or [], *network))
        if unusable and not given:
            raise UsageError(f"No example could be read. {unusable[0]}")
        records, skipped = to_judge(read_documents(inputs, *network))
        encoder = partial(encoder_or_warning, configured.encoder, progress)
        try:
            verdicts = sifting.sift(records, given, asked, encoder, strictness, method, chosen)
        except MethodError as error:
            raise UsageError(str(error)) from error
    if method is not Method.AUTO and not has_both_kinds(
        [bool(record.relevant) for record in given]
    ):
        warn(
            f"{method} sorted only the subtopics; to decide relevance too, it needs"
            f" {LEAST_OF_EACH_KIND} relevant and {LEAST_OF_EACH_KIND} irrelevant examples."
        )
    judged = list(zip(records, verdicts, strict=True))
    if as_json:
        print_json(
            {"id": record.id, "url": record.document.url, "title": record.document.title}
            | vars(verdict)
            for record, verdict in judged
        )
    else:
        rows = [
            {
                "score": f"{verdict.score:.2f}",
                "relevant": verdict.relevant,
                "subtopics": list(verdict.subtopics) if verdict.relevant else [],
                "document": record.document.title or record.origin,
                "reason": verdict.reasons[-1 if method is Method.RULES else 0],
            }
            for record, verdict in sorted(judged, key=lambda pair: -pair[1].score)
        ]
        print_rows(rows, as_json=False, empty="There is nothing to judge.")
    finish(unusable + skipped)


def chosen_features(typed: list[str] | None) -> set[Feature]:
    """The option can be repeated, or given names with commas between them."""
    names = ",".join(typed or ()).lower().replace(",", " ").split()
    if unknown := [name for name in names if name not in list(Feature)]:
        raise UsageError(f"There is no feature {unknown[0]!r}; choose among {', '.join(Feature)}.")
    return set(map(Feature, names))


def encoder_or_warning(name: str, progress: Progress) -> "Embedder | None":
    from nightsift.encoder import load_encoder

    try:
        return load_encoder(name, progress)
    except EncoderError as error:
        warn(f"{error}.")
        return None
