"""What a site's answer for robots.txt means (RFC 9309)."""

from protego import Protego

from crawler.errors import Failure, FetchError
from crawler.fetch.connections import AGENT
from crawler.fetch.reply import Reply

# The least that RFC 9309 has a crawler parse.
MAX_ROBOTS_BYTES = 500 * 1024
MAX_CRAWL_DELAY = 30
FORBIDDEN = "the site's robots.txt forbids fetching it"


class Robots:
    """One origin's rules. No file allows everything; an unreachable one allows nothing."""

    def __init__(self, answer: Reply | FetchError) -> None:
        self._failure: FetchError | None = None
        rules = b""
        if isinstance(answer, FetchError):
            self._failure = None if answer.kind is Failure.REDIRECTS else answer
        elif answer.is_busy or answer.status >= 500:
            self._failure = FetchError(Failure.BUSY, f"robots.txt answered {answer.status_line}")
        elif answer.status < 300:
            rules = answer.body[:MAX_ROBOTS_BYTES]
        self._rules = Protego.parse(rules.decode("utf-8-sig", errors="replace"))

    @property
    def delay(self) -> float:
        return min(self._rules.crawl_delay(AGENT) or 0, MAX_CRAWL_DELAY)

    def require_allowed(self, url: str) -> None:
        if self._failure:
            raise FetchError(self._failure.kind, str(self._failure))
        if not self._rules.can_fetch(url, AGENT):
            raise FetchError(Failure.ROBOTS, FORBIDDEN)
