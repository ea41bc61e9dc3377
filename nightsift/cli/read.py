"""`nightsift read`."""

from nightsift.cli.options import Inputs, Json, settings
from nightsift.cli.output import finish, print_json, progress_bar


def read(inputs: Inputs, as_json: Json = False) -> None:
    """Show the documents that inputs yield."""
    from nightsift.inputs import read_documents

    configured = settings()
    with progress_bar():
        records, skipped = read_documents(inputs, configured.allow_networks, configured.host_delay)
    for record in records:
        document = record.document
        if as_json:
            said = {"id": record.id, "origin": record.origin, "labels": record.subtopics}
            print_json([{**said, "relevant": record.relevant, **vars(document)}])
        else:
            wall = "a challenge or error page, not the content" if document.wall else None
            about = dict.fromkeys([record.origin, document.url, document.published, wall])
            print(f"# {document.title or '(no title)'}")
            print(" · ".join(str(fact) for fact in about if fact))
            print(f"\n{document.text}\n")
    finish(skipped)
