"""How many copies and how many distinct documents are merged, and what a look-up costs."""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from sqlalchemy import select, text

from benchmarks.reprints import Story, Syndicator, is_repeat, load_stories
from crawler import documents, urls
from nightsift.definitions import Definition
from nightsift.documents import to_row
from nightsift.groups import Groups, fingerprint_of
from nightsift.installation import open_installation
from nightsift.run.merge import merge
from nightsift.settings import Settings
from nightsift.topics import add_topic
from nightsift.users import add_user
from storage import runs
from storage.database import Database
from storage.tables import Candidate, Document, Topic, Verdict

_NOW = datetime(2027, 1, 1, tzinfo=UTC)
_COPIED, _LEAST_WORDS = 500, 60
_REAL, _SIZES = 5000, (10_000, 1_000_000)


def groups_of(stories: Sequence[Story]) -> list[int | None]:
    with _empty_topic() as (database, topic):
        return _merge(database, topic, stories)


def wrongly_merged(stories: Sequence[Story]) -> tuple[int, list[tuple[Story, Story]]]:
    """How many joined a group, and those that repeat none of its members, each with the first."""
    members: defaultdict[int | None, list[Story]] = defaultdict(list)
    wrong = []
    for story, group in zip(stories, groups_of(stories), strict=True):
        if members[group] and not any(is_repeat(story, other) for other in members[group]):
            wrong.append((members[group][0], story))
        members[group].append(story)
    return len(stories) - len(members), wrong


def copies_merged(data: Path, stories: list[Story]) -> Iterator[tuple[str, float]]:
    """Either version of a story may come first."""
    chance = Random(0)
    long_enough = [story for story in stories if len(story.text.split()) >= _LEAST_WORDS]
    chosen = chance.sample(long_enough, min(_COPIED, len(long_enough)))
    for kind, versions in Syndicator(data, stories).kinds.items():
        found = groups_of([one for story in chosen for one in chance.sample(versions(story), 2)])
        pairs = zip(found[::2], found[1::2], strict=True)
        yield kind, sum(first == second for first, second in pairs) / len(chosen)


def report_merging(data: Path, tuning: bool, show: bool) -> None:
    for name, corpus in load_stories(data):
        half = len(corpus) // 2
        stories = corpus[:half] if tuning else corpus[half:]
        merged, wrong = wrongly_merged(stories)
        print(
            f"{name}: {len(stories)} documents, {merged} merged, "
            f"{len(wrong)} ({len(wrong) / len(stories):.2%}) of them no repeats"
        )
        print("  copies merged:", *(f"{k} {v:.1%};" for k, v in copies_merged(data, stories)))
        for pair in wrong if show else ():
            print(*(f"    {one.filed} {one.title} | {one.text[:600]!r}" for one in pair), sep="\n")


def report_cost(data: Path) -> None:
    """CPU time, in a topic of real stories that is filled up with groups of random marks."""
    corpora = dict(load_stories(data))
    pages = [_row(story) for story in corpora["pages"]]
    costs = []
    for page in pages:
        start = time.process_time()
        fingerprint_of(page)
        costs.append(time.process_time() - start)
    print(f"fingerprint of a page: median {median(costs) * 1e3:.2f} ms")

    stories = corpora["reuters90"]
    wanted = [fingerprint_of(_row(story)) for story in stories[_REAL - 500 : _REAL + 500]]
    with _empty_topic() as (database, topic):
        _merge(database, topic, stories[:_REAL])
        for size in _SIZES:
            _fill(database, size)
            costs = []
            for at in list(range(0, len(wanted), 200)) * 5:
                start, batch = time.process_time(), wanted[at : at + 200]
                with database.write() as session:
                    groups = Groups(session, topic.id, batch)
                    for fingerprint in batch:
                        groups.gather(fingerprint)
                    session.rollback()
                costs.append((time.process_time() - start) / len(batch))
            print(f"look-up among {size:,} documents: median {median(costs) * 1e3:.2f} ms")


@contextmanager
def _empty_topic() -> Iterator[tuple[Database, Topic]]:
    with TemporaryDirectory() as home, open_installation(Settings(home=Path(home))) as installation:
        with installation.database.write() as session:
            user = add_user(session, "reader@example.org", "UTC")
            topic = add_topic(session, user, Definition("all", [], [], [], "nightly"), _NOW)
        yield installation.database, topic


def _row(story: Story, url: str | None = None) -> Document:
    return to_row(documents.Document(story.title, story.text, url), _NOW)


def _merge(database: Database, topic: Topic, stories: Sequence[Story]) -> list[int | None]:
    with database.write() as session:
        run = runs.start(session, topic.id, _NOW)
        for number, story in enumerate(stories):
            url = f"https://corpus.invalid/{number}"
            found = Candidate(rank=number, key=urls.key(url), url=url, title="", snippet="")
            found.topic_id, found.run_id, found.document = topic.id, run.id, _row(story, url)
            found.complete = found.matched = True
            session.add(found)
    merge(database, topic)
    with database.read() as session:
        return list(session.scalars(select(Candidate.verdict_id).order_by(Candidate.id)))


def _fill(database: Database, size: int) -> None:
    """Repeat the first verdict, each time with as many marks as a page has, but random ones."""
    count = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {}) "
    with database.write() as session:
        columns = ", ".join(c.name for c in Verdict.__table__.columns if c.name != "id")
        held, last = session.execute(text("SELECT count(*), max(id) FROM verdicts")).one()
        for statement in (
            f"{count.format(size - held)} INSERT INTO verdicts ({columns}) "
            f"SELECT {columns} FROM n, verdicts WHERE id = (SELECT min(id) FROM verdicts)",
            "DROP INDEX ix_marks_verdict_id",
            # The marks of runs are the least of their hashes, so they crowd the low end.
            f"{count.format(27)} INSERT INTO marks (topic_id, mark, verdict_id) "
            "SELECT topic_id, iif(i > 3, abs(random() / 4), random()), id "
            f"FROM verdicts, n WHERE id > {last} ORDER BY 2",
            "CREATE INDEX ix_marks_verdict_id ON marks (verdict_id)",
        ):
            session.execute(text(statement))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds corpora/ and pages/")
    parser.add_argument("--tuning", action="store_true", help="use each corpus's first half")
    parser.add_argument("--show", action="store_true", help="print the wrongly merged pairs")
    parser.add_argument("--cost", action="store_true", help="time look-ups instead (needs 5 GB)")
    arguments = parser.parse_args()
    if arguments.cost:
        report_cost(arguments.data)
    else:
        report_merging(arguments.data, arguments.tuning, arguments.show)


if __name__ == "__main__":
    main()
