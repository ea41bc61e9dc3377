"""Reads what users give as documents or examples."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from crawler.fetch.fetcher import Fetcher
from crawler.fetch.guard import Network
from crawler.inputs.read import Input, read_inputs
from crawler.inputs.records import Record, Skipped
from nightsift.subtopics import subtopic_paths

Read = tuple[list[Record], list[Skipped]]


def read_documents(names: Sequence[Input], networks: Sequence[Network], host_delay: float) -> Read:
    async def read() -> list[Record | Skipped]:
        async with Fetcher(networks, host_delay) as fetcher:
            return await read_inputs(names, fetcher)

    items = asyncio.run(read())
    return (
        [item for item in items if isinstance(item, Record)],
        [item for item in items if isinstance(item, Skipped)],
    )


def as_examples(read: Read, *, irrelevant: bool = False, subtopics: Sequence[str] = ()) -> Read:
    """The records fit to learn from. Subtopics given here replace the records' own."""
    records, skipped = read
    problem = (
        "a challenge, consent, paywall or error page stands in for it;"
        " save the whole page from a browser and give the file"
    )
    walls = [Skipped(record.origin, problem) for record in records if record.document.wall]
    examples = []
    for record in records:
        if not record.document.wall:
            relevant = record.relevant and not irrelevant
            paths = (
                (subtopic_paths(subtopics) or subtopic_paths(record.subtopics)) if relevant else ()
            )
            examples.append(replace(record, relevant=relevant, subtopics=paths))
    return examples, skipped + walls
