"""Reads what sources send, trusting neither its shape nor its text."""

import json
from collections.abc import Iterable, Mapping
from datetime import date
from email.utils import parsedate_to_datetime
from typing import Any
from xml.etree import ElementTree

from crawler import text, urls
from crawler.dates import parse_date
from crawler.documents import MAX_AUTHORS, Candidate
from crawler.errors import QuotaError, RefusedQueryError, SourceError
from crawler.fetch.reply import Reply


def malformed(detail: str = "") -> SourceError:
    cause = f" ({text.title(detail)[:200]})" if detail else ""
    return SourceError(f"its reply is not a list of results{cause}")


def refused(detail: object) -> RefusedQueryError:
    return RefusedQueryError(f"it refused the query ({plain_line(detail)[:200]}); simplify it")


def throttled(remedy: str = "") -> QuotaError:
    return QuotaError("; ".join(filter(None, ["it takes no more searches for now", remedy])))


def require_results(reply: Reply) -> None:
    if reply.status == 429:
        raise throttled()
    reply.require_success()


def as_json(reply: Reply) -> object:
    """None if the body is something else."""
    try:
        return json.loads(reply.body, strict=False)
    except ValueError:
        return None


def as_xml(body: bytes, root: str) -> ElementTree.Element:
    """ElementTree fetches no DTD and no external entity."""
    try:
        element = ElementTree.fromstring(body)
    except ElementTree.ParseError as error:
        raise malformed() from error
    if element.tag.rpartition("}")[2] != root:
        raise malformed(element.findtext("ERROR", ""))
    return element


def dig(value: object, *path: str | int) -> Any:
    """What lies at the end of a path of keys and places, or None."""
    for step in path:
        if isinstance(value, Mapping):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and 0 <= step < len(value):
            value = value[step]
        else:
            return None
    return value


def listed(value: object, *path: str) -> list[Any]:
    """The list of results at the end of a path. An empty one is a success; none is a failure."""
    found = dig(value, *path)
    if not isinstance(found, list):
        raise malformed()
    return found


def each(value: object, *path: str | int) -> list[Any]:
    """What lies at the end of a path in each item of a list that may be absent."""
    return [dig(item, *path) for item in value] if isinstance(value, list) else []


def day(value: object) -> date | None:
    """From an ISO date or, as in mail and RSS, an RFC 822 one."""
    try:
        return parse_date(str(value)) or parsedate_to_datetime(str(value)).date()
    except (ValueError, OverflowError):
        return None


def candidate(
    url: object,
    title: object = "",
    snippet: object = "",
    published: object = None,
    *,
    base: str | None = None,
    complete: bool = False,
    matched: bool = True,
    authors: Iterable[object] = (),
    identifiers: Iterable[str | None] = (),
) -> Candidate | None:
    """None if it has no web address."""
    address = urls.absolute(url, base) if isinstance(url, str) and url else None
    if address is None:
        return None
    return Candidate(
        key=urls.key(address),
        url=urls.clean(address),
        title=plain_line(title),
        snippet=text.body(_plain(snippet)),
        published=day(published),
        complete=complete,
        matched=matched,
        authors=tuple(filter(None, map(plain_line, list(authors)[:MAX_AUTHORS]))),
        identifiers=tuple(dict.fromkeys(filter(None, identifiers))),
    )


def present(found: Iterable[Candidate | None]) -> list[Candidate]:
    return [one for one in found if one]


def plain_line(value: object) -> str:
    return text.title(_plain(value))


def _plain(value: object) -> str:
    return text.without_markup(value) if isinstance(value, str) else ""
