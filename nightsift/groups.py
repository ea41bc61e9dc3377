"""Puts documents into a topic's groups of duplicates. A group is a verdict."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy.orm import Session

from crawler import urls
from crawler.duplicates import Fingerprint, fingerprint
from storage import marks, verdicts
from storage.tables import Document, Verdict

# A mark that more groups have, such as a site's boilerplate, says nothing. Without this limit each
# of the site's pages would be compared with all the others.
_MAX_GROUPS_PER_MARK = 20


def fingerprint_of(document: Document, found_as: str | None = None) -> Fingerprint:
    """`found_as` is the candidate's key. Of a source's own text, it is the only address."""
    keys = [found_as] if found_as else []
    # A saved page's address is only what it calls itself, which other pages may do too.
    if document.url and (document.shared_key or not (found_as or document.canonical)):
        keys.insert(0, urls.key(document.url))
    return fingerprint(document.title, document.text, keys, document.canonical)


def find_group(session: Session, topic_id: int, url: str) -> Verdict | None:
    """The group with a document at this address."""
    wanted = [fingerprint("", "", [key], None) for key in (urls.part_key(url), urls.key(url))]
    groups = Groups(session, topic_id, wanted)
    return groups.find(wanted[0], "") or groups.find(wanted[1], "")


class Groups:
    """The part of a topic's index that a batch of fingerprints can match, within a transaction."""

    def __init__(self, session: Session, topic_id: int, batch: Sequence[Fingerprint]) -> None:
        self._session = session
        self._topic_id = topic_id
        self._unsaved: list[tuple[int, Verdict]] = []
        self._by_mark: defaultdict[int, list[Verdict]] = defaultdict(list)
        pairs = marks.look_up(session, topic_id, {mark for item in batch for mark in item.marks})
        found = verdicts.by_ids(session, sorted({verdict_id for _, verdict_id in pairs}))
        by_id = {verdict.id: verdict for verdict in found}
        for mark, verdict_id in sorted(pairs):
            self._by_mark[mark].append(by_id[verdict_id])

    def find(self, wanted: Fingerprint, title: str) -> Verdict | None:
        shared: defaultdict[Verdict, set[int]] = defaultdict(set)
        for mark in [*sorted(wanted.identities), *sorted(wanted.hints)]:
            for verdict in self._by_mark.get(mark, ()):
                shared[verdict].add(mark)
        for verdict, common in shared.items():
            same_title = bool(title) and title == verdict.document.title
            if wanted.is_copy(common, verdict.signature, same_title):
                return verdict
        return None

    def index(self, verdict: Verdict, member: Fingerprint) -> None:
        self._session.add(verdict)
        for mark in member.marks:
            groups = self._by_mark[mark]
            if verdict not in groups and len(groups) < _MAX_GROUPS_PER_MARK:
                groups.append(verdict)
                self._unsaved.append((mark, verdict))

    def save(self) -> None:
        self._session.flush()
        marks.add(
            self._session, self._topic_id, ((mark, group.id) for mark, group in self._unsaved)
        )
        self._unsaved.clear()
