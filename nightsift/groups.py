"""Puts documents into a topic's groups of duplicates. A group is a verdict."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy.orm import Session

from crawler import identifiers, urls
from crawler.duplicates import Fingerprint, Names, fingerprint, name_mark
from storage import examples, groups, marks, verdicts
from storage.tables import Candidate, Delivery, Document, Topic, Verdict

# A mark that more groups have, such as a site's boilerplate, says nothing. Without this limit each
# of the site's pages would be compared with all the others.
_MAX_GROUPS_PER_MARK = 8
# How much the user has been told of a group, least first.
_TOLD = (
    Delivery.PENDING,
    Delivery.PROMOTED,
    Delivery.ASKED,
    Delivery.KNOWN,
    Delivery.COUNTED,
    Delivery.LISTED,
)


def fingerprint_of(document: Document, candidate: Candidate | None = None) -> Fingerprint:
    """Of a candidate's document or, with no candidate, of an example."""
    keys, addresses = ([candidate.key], [candidate.url]) if candidate else ([], [])
    # A saved page's address is only what it calls itself, which other pages may do too.
    if document.url and (document.shared_key or not (candidate or document.canonical)):
        keys.append(urls.key(document.url))
        addresses.append(document.url)
    elif not document.text and (document.year or document.authors):
        # Such a reference is no more than its title, and many are called "Editorial".
        reference = [document.title.casefold(), str(document.year), *document.authors[:1]]
        keys.append(" ".join(reference))
    papers = [*(candidate.identifiers if candidate else ())]
    papers += filter(None, map(identifiers.at_registry, addresses))
    # The entries of a changelog differ only in their place in the page, which a loose key drops.
    pages = [url for url in addresses if "#" not in url]
    pages += [document.canonical] if document.canonical else []
    spelled = (identifiers.at_registry(url) or identifiers.in_path(url) for url in pages)
    names = Names(
        known=[*keys, *papers],
        claimed_papers={*papers, *document.identifiers, *filter(None, spelled)},
        claimed_pages=set(map(urls.loose_key, pages)),
        needs_title=bool(document.unread or (document.identifiers and not document.shared_key)),
    )
    return fingerprint(document.title, document.text, names)


def find_group(session: Session, topic_id: int, url: str) -> Verdict | None:
    """The group with a document at this address, or with the paper that it names."""
    for name in filter(None, (urls.part_key(url), urls.key(url), identifiers.at_registry(url))):
        if found := marks.look_up(session, topic_id, [name_mark(name)]):
            return session.get(Verdict, min(verdict_id for _, verdict_id in found))
    return None


def at_address(session: Session, topic: Topic, typed: str) -> Verdict | None:
    url = urls.as_typed(typed)
    return find_group(session, topic.id, url) if url else None


class Groups:
    """The part of a topic's index that a batch of fingerprints can match, within a transaction."""

    def __init__(self, session: Session, topic_id: int, batch: Sequence[Fingerprint]) -> None:
        self._session = session
        self._topic_id = topic_id
        self._new_marks: list[tuple[int, Verdict]] = []
        self._new_members: list[tuple[Candidate, Verdict]] = []
        self._by_mark: defaultdict[int, list[Verdict]] = defaultdict(list)
        pairs = marks.look_up(session, topic_id, {mark for item in batch for mark in item.sought})
        ids = sorted({verdict_id for _, verdict_id in pairs})
        found = verdicts.by_ids(session, ids, whole=False)
        by_id = {verdict.id: verdict for verdict in found}
        for mark, verdict_id in sorted(pairs):
            self._by_mark[mark].append(by_id[verdict_id])

    def ids(self) -> list[int]:
        """Of the stored groups that the batch may match."""
        return sorted({verdict.id for holders in self._by_mark.values() for verdict in holders})

    def gather(self, wanted: Fingerprint) -> list[Verdict]:
        """Join the groups that a document is a copy of: the survivor, then those it absorbed."""
        found = self.find(wanted)
        return self._join(found) if len(found) > 1 else found

    def index(
        self, verdict: Verdict, member: Fingerprint, candidate: Candidate | None = None
    ) -> None:
        self._session.add(verdict)
        if candidate:
            self._new_members.append((candidate, verdict))
        for mark in member.marks:
            holders = self._by_mark[mark]
            if verdict not in holders and len(holders) < _MAX_GROUPS_PER_MARK:
                holders.append(verdict)
                self._new_marks.append((mark, verdict))

    def save(self) -> None:
        self._session.flush()
        pairs = ((mark, verdict.id) for mark, verdict in self._new_marks)
        marks.add(self._session, self._topic_id, pairs)
        for candidate, verdict in self._new_members:
            candidate.verdict_id = verdict.id
        self._new_marks.clear()
        self._new_members.clear()

    def find(self, wanted: Fingerprint) -> list[Verdict]:
        """Each group that has one of its identities, and the nearest that it resembles.

        Only one, and by the document that stands for it, or likenesses would form chains.
        """
        same = [verdict for mark in wanted.identities for verdict in self._by_mark[mark]]
        shared: defaultdict[Verdict, set[int]] = defaultdict(set)
        for mark in sorted(wanted.sought):
            for verdict in self._by_mark[mark]:
                shared[verdict].add(mark)
        for verdict in sorted(shared, key=lambda verdict: -len(shared[verdict])):
            if verdict not in same and wanted.resembles(shared[verdict], verdict.signature):
                return [*dict.fromkeys(same), verdict]
        return list(dict.fromkeys(same))

    def _join(self, found: list[Verdict]) -> list[Verdict]:
        """The user's word is never lost, so of several rated groups only the first takes part."""
        self.save()
        groups.lock(self._session, found)
        rated = [one for one in found if examples.of_verdict(self._session, one.id)]
        unrated = sorted((one for one in found if one not in rated), key=_standing, reverse=True)
        survivor, *others = joined = rated[:1] + unrated
        for other in others:
            survivor.delivery = max(survivor.delivery, other.delivery, key=_TOLD.index)
            if other.relevant and other.run_id and survivor.run_id is None:
                self._show(survivor, other)
            groups.absorb(self._session, survivor, other)
        for holders in self._by_mark.values():
            if any(other in holders for other in others):
                holders[:] = [survivor, *(one for one in holders if one not in joined)]
        return joined

    def _show(self, brought: Verdict, found: Verdict) -> None:
        """An example joins the collection in place of a hit, but with that one's text."""
        if example := examples.of_verdict(self._session, brought.id):
            example.own_document = brought.document
        brought.run_id, brought.document = found.run_id, found.document
        brought.signature = found.signature


def _standing(verdict: Verdict) -> tuple[int, bool, int]:
    return _TOLD.index(verdict.delivery), verdict.relevant, -verdict.id
