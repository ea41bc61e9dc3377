"""`nightsift sift`."""

from functools import partial
from typing import Annotated

from typer import Option

from classifier.texts import Method, Strictness
from nightsift.cli.methods import (
    Features,
    chosen_features,
    encoder_or_warning,
    print_rules,
    rules_of,
    warn_of_method,
)
from nightsift.cli.options import Inputs, Json, settings
from nightsift.cli.output import finish, print_json, print_rows, progress_bar
from nightsift.errors import UsageError


def sift(
    inputs: Inputs,
    examples: Annotated[
        list[str] | None, Option(metavar="INPUT", help="A file, folder or URL; can be repeated.")
    ] = None,
    query: Annotated[
        str | None, Option(metavar="Q", help="Decides where there is no relevant example.")
    ] = None,
    method: Annotated[
        Method, Option(case_sensitive=False, help="The classification method.")
    ] = Method.AUTO,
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
        given, unusable = to_learn_from(read_documents(examples or [], configured))
        if unusable and not given:
            raise UsageError(f"No example could be read. {unusable[0]}")
        records, skipped = to_judge(read_documents(inputs, configured))
        encoder = partial(encoder_or_warning, configured.encoder, progress)
        sifted = sifting.sift(records, given, asked, encoder, strictness, method, chosen)
    relevant = sum(example.relevant for example in sifted.examples)
    warn_of_method(method, relevant, len(sifted.examples) - relevant)
    judged = list(zip(records, sifted.verdicts, strict=True))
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
        for heading, rules in rules_of(sifted.model).items():
            print_rules(heading, rules)
    finish(unusable + skipped)
