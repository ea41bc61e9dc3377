"""`nightsift sift`."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from typer import Option

from classifier.texts import Strictness
from nightsift.cli.options import Inputs, Json, settings
from nightsift.cli.output import finish, print_json, print_rows, progress_bar, warn
from nightsift.errors import EncoderError, UsageError
from nightsift.run.progress import Progress

if TYPE_CHECKING:
    from classifier.encoder import Embedder


class Method(StrEnum):
    AUTO = "auto"


def sift(
    inputs: Inputs,
    examples: Annotated[
        list[str] | None, Option(metavar="INPUT", help="A file, folder or URL; can be repeated.")
    ] = None,
    query: Annotated[
        str | None, Option(metavar="Q", help="Decides where there is no relevant example.")
    ] = None,
    method: Annotated[Method, Option(help="The classification method.")] = Method.AUTO,
    strictness: Annotated[Strictness, Option(help="How much to keep.")] = Strictness.BALANCED,
    as_json: Json = False,
) -> None:
    """Judge documents against examples, with no database."""
    from nightsift import sifting
    from nightsift.definitions import parsed
    from nightsift.encoder import load_encoder
    from nightsift.inputs import read_documents, to_judge, to_learn_from

    def encoder(progress: Progress) -> "Embedder | None":
        try:
            return load_encoder(configured.encoder, progress)
        except EncoderError as error:
            warn(f"{error}.")
            return None

    configured = settings()
    asked = parsed(query) if query else None
    with progress_bar() as progress:
        network = (configured.allow_networks, configured.host_delay)
        given, unusable = to_learn_from(read_documents(examples or [], *network))
        if unusable and not given:
            raise UsageError(f"No example could be read. {unusable[0]}")
        records, skipped = to_judge(read_documents(inputs, *network))
        verdicts = sifting.sift(records, given, asked, lambda: encoder(progress), strictness)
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
                "reason": verdict.reasons[0],
            }
            for record, verdict in sorted(judged, key=lambda pair: -pair[1].score)
        ]
        print_rows(rows, as_json=False, empty="There is nothing to judge.")
    finish(unusable + skipped)
