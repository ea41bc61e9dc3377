"""Which text a candidate gets, its page's or its source's, and when its fetch is tried again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from crawler import documents as crawled
from crawler import urls
from crawler.text import words
from nightsift.documents import to_row
from storage.database import Database
from storage.tables import Candidate, Document

# How long a fetch that failed for a passing reason waits for a run, after each failure in turn.
RETRY_AFTER = tuple(timedelta(hours=hours) for hours in (0, 0, 12, 48, 120))
_SHELL_CHARS = 300
_SIGN_IN = re.compile(r"[/.](log-?in|sign[-_]?in|sso|auth)([/.?]|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Unread:
    reason: str
    may_pass: bool = False
    teaser: str = ""


Outcome = tuple[Candidate, Document | Unread | None]
"""A candidate with its page, or why it has none, or None if it needs none."""


def store_texts(database: Database, outcomes: Sequence[Outcome], now: datetime) -> None:
    if not outcomes:
        return
    with database.write() as session:
        for candidate, page in outcomes:
            session.add(candidate)
            may_pass = isinstance(page, Unread) and page.may_pass
            again = may_pass and candidate.tries < len(RETRY_AFTER)
            candidate.retry_at = now + RETRY_AFTER[candidate.tries] if again else None
            candidate.tries += 1
            best = _best_text(candidate, page, now)
            if candidate.document is None or not best.unread:
                candidate.document, candidate.verdict_id = best, None


def _best_text(candidate: Candidate, page: Document | Unread | None, now: datetime) -> Document:
    """The page, unless the source gave more. What a source gave stays the topic's own."""
    if isinstance(page, Document) and _is_elsewhere(candidate, page):
        page = Unread("an unrelated page stands in for it")
    text = candidate.snippet
    if isinstance(page, Document) and len(page.text) >= 0.8 * len(text):
        if page.title:
            return page
        text = page.text
    if isinstance(page, Unread) and page.teaser not in text:
        text = page.teaser if text.rstrip(". …") in page.teaser else f"{text}\n{page.teaser}"
    own = crawled.Document(
        candidate.title,
        text,
        candidate.url,
        candidate.published,
        authors=tuple(candidate.authors),
        identifiers=tuple(candidate.identifiers),
    )
    unread = page.reason if isinstance(page, Unread) else None
    return to_row(own, now, topic_id=candidate.topic_id, unread=unread)


def _is_elsewhere(candidate: Candidate, page: Document) -> bool:
    """Whether a sign-in form or a script's empty shell is there instead of what was described."""
    moved = page.url is not None and urls.key(page.url) != candidate.key
    if not moved and len(page.text) > _SHELL_CHARS:
        return False
    if moved and _SIGN_IN.search(page.url or ""):
        return True
    described = set(words(f"{candidate.title} {candidate.snippet}"))
    found = described.intersection(words(f"{page.title} {page.text}"))
    return len(described) > (2 if moved else 3) and len(found) < 0.4 * len(described)
