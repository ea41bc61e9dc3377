"""`nightsift read`."""

from nightsift.cli.options import Inputs, Json, settings
from nightsift.cli.output import finish, print_json, progress_bar


def read(inputs: Inputs, as_json: Json = False) -> None:
    """Show the documents that inputs yield."""
    from nightsift.inputs import read_documents

    configured = settings()
    with progress_bar():
        records, skipped = read_documents(inputs, configured)
    for record in records:
        document = record.document
        if as_json:
            said = {"id": record.id, "origin": record.origin, "labels": record.subtopics}
            dois = (name[4:] for name in document.identifiers if name.startswith("doi:"))
            decided = {"relevant": record.relevant, "is_feed": record.is_feed}
            print_json([said | decided | vars(document) | {"doi": next(dois, None)}])
        else:
            wall = "a wall stands in for the content" if document.wall else None
            authors = "; ".join(document.authors)
            dated = document.published or document.year
            about = dict.fromkeys([record.origin, document.url, authors, dated, wall])
            print(f"# {document.title or '(no title)'}")
            print(" · ".join(str(fact) for fact in about if fact))
            print(f"\n{document.text}\n")
    finish(skipped)
