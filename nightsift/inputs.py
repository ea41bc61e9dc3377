"""Reads what users give as documents or examples."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from crawler.fetch.fetcher import Fetcher
from crawler.inputs.read import Input, read_inputs
from crawler.inputs.records import Record, Skipped, is_blank
from nightsift.fetching import new_fetcher
from nightsift.settings import Settings
from nightsift.subtopics import subtopic_paths

Read = tuple[list[Record], list[Skipped]]


def read_documents(names: Sequence[Input], settings: Settings | None) -> Read:
    """Without settings, it is for files alone."""

    async def read() -> list[Record | Skipped]:
        async with new_fetcher(settings) if settings else Fetcher((), 0) as fetcher:
            return await read_inputs(names, fetcher)

    items = asyncio.run(read())
    return (
        [item for item in items if isinstance(item, Record)],
        [item for item in items if isinstance(item, Skipped)],
    )


def as_examples(read: Read, *, irrelevant: bool = False, subtopics: Sequence[str] = ()) -> Read:
    """The records fit for a topic, feeds and undecided ones too. Subtopics replace their own."""
    records, skipped = read
    problem = (
        "a challenge, consent, paywall or error page stands in for it;"
        " save the whole page from a browser and give the file"
    )
    walls = [record.skipped(problem) for record in records if record.document.wall]
    given = subtopic_paths(subtopics)
    examples = []
    for record in records:
        if not record.document.wall:
            relevant = False if irrelevant else record.relevant
            paths = (given or subtopic_paths(record.subtopics)) if relevant else ()
            decided = record.decided or irrelevant
            examples.append(replace(record, relevant=relevant, subtopics=paths, decided=decided))
    return examples, skipped + walls


def to_judge(read: Read) -> Read:
    """Without fetching, a feed or a bare link has no words to judge or to learn from."""
    records, skipped = read
    problem = "it is only an address; to fetch the page, give its URL alone"
    documents = [record for record in records if not record.is_feed]
    bare = [one.skipped(problem) for one in documents if is_blank(one.document)]
    return [record for record in documents if not is_blank(record.document)], skipped + bare


def to_learn_from(read: Read) -> Read:
    """The examples of a model that has no topic, to which undecided records mean nothing."""
    records, skipped = as_examples(read)
    return to_judge(([record for record in records if record.relevant is not None], skipped))
