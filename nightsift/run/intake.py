"""Skip known: stores the candidates that a topic has not seen."""

from collections.abc import Collection

from sqlalchemy.orm import Session

from crawler import documents
from crawler.sources.harvest import Harvest
from nightsift.run.tally import Tally
from storage import candidates, finds, verdicts
from storage.database import Database, chunks
from storage.tables import Candidate


def new_harvest(database: Database, topic_id: int, limit: int) -> Harvest:
    def known(keys: Collection[str]) -> set[str]:
        with database.read() as session:
            return candidates.known(session, topic_id, keys)

    return Harvest(known, limit)


def take_in(
    session: Session,
    topic_id: int,
    run_id: int | None,
    source: str,
    query: str | None,
    harvest: Harvest,
) -> None:
    """Sources answer in any order, so what is stored must not depend on which came first."""
    found = [*harvest.unseen.values(), *harvest.again]
    known = candidates.known(session, topic_id, harvest.unseen)
    unread = candidates.unread(session, topic_id, [one.key for one in found])
    place = {"topic_id": topic_id, "run_id": run_id, "query": query}
    new = []
    for rank, one in enumerate(found):
        if one.key in unread:
            _improve(unread[one.key], one, query, rank)
        elif one.key in harvest.unseen and one.key not in known:
            new.append((rank, one))
    for chunk in chunks(new):
        candidates.add(session, [vars(one) | place | {"rank": rank} for rank, one in chunk])
    verdicts.set_matched(session, topic_id, [one.key for one in harvest.again if one.matched])
    finds.add(session, topic_id, harvest.keys, finds.search_id(source, query))


def report(tally: Tally, source: str, harvest: Harvest) -> None:
    tally.found.update(harvest.keys)
    if harvest.cut:
        tally.notes.add(
            f"{source}: there were more results than the {harvest.limit} new ones taken; "
            "narrow the query, or raise NIGHTSIFT_MAX_RESULTS"
        )


def _improve(stored: Candidate, offered: documents.Candidate, query: str | None, rank: int) -> None:
    def worth(one: Candidate | documents.Candidate) -> tuple[bool, int, str, str]:
        return one.complete, len(one.snippet), one.title, one.url

    stored.identifiers = sorted({*stored.identifiers, *offered.identifiers})
    stored.rank = min(stored.rank, rank)
    if offered.matched and (not stored.matched or (query or "") < (stored.query or "")):
        stored.matched, stored.query = True, query
    if worth(offered) > worth(stored):
        stored.url, stored.title, stored.snippet = offered.url, offered.title, offered.snippet
        stored.complete, stored.authors = offered.complete, list(offered.authors)
        stored.published = offered.published or stored.published
