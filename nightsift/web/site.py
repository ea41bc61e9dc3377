"""What the web app's handlers are given: the site, and who is asking."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Annotated, TypeVar
from urllib.parse import SplitResult, urlsplit

from fastapi import Depends, HTTPException, Path, Request
from sqlalchemy.orm import Session

from crawler import urls
from nightsift.installation import Installation
from nightsift.links import Links
from nightsift.subscriptions import readable
from nightsift.web.rates import Rates
from storage.tables import Example, Subscription, Suggestion, Topic, User, Verdict

SESSION_COOKIE = "nightsift_session"
MAX_ID = 2**31 - 1
Id = Annotated[int, Path(ge=1, le=MAX_ID)]
_Part = TypeVar("_Part", bound=Example | Subscription | Suggestion | Verdict)


@dataclass(frozen=True)
class Site:
    installation: Installation
    links: Links
    wake: Callable[[], None]
    """Has the daemon look for work now."""
    is_stuck: Callable[[], bool]
    rates: Rates = field(default_factory=Rates)

    @cached_property
    def address(self) -> SplitResult:
        """As a browser spells it."""
        return urlsplit((urls.absolute(self.links.base) or "").rstrip("/"))

    @property
    def now(self) -> datetime:
        return self.installation.clock()

    def local_path(self, path: str) -> str:
        """A reverse proxy may or may not strip the base URL's path."""
        root = self.address.path
        return path.removeprefix(root) if f"{path}/".startswith(f"{root}/") else path

    def read(self) -> AbstractContextManager[Session]:
        return self.installation.database.read()

    def write(self) -> AbstractContextManager[Session]:
        return self.installation.database.write()

    def topic_of(self, user: User, topic_id: int) -> Topic:
        """The user's own, for slow work that must hold no transaction."""
        with self.read() as session:
            return own_topic(session, user, topic_id)


def not_found() -> HTTPException:
    """What is someone else's looks the same as what is not there."""
    return HTTPException(404, "There is nothing here. It may have been removed.")


def own_topic(session: Session, user: User, topic_id: int) -> Topic:
    topic = session.get(Topic, topic_id)
    if topic is None or topic.user_id != user.id:
        raise not_found()
    return topic


def part_of(session: Session, topic: Topic, table: type[_Part], key: int) -> _Part:
    part = session.get(table, key)
    if part is None or part.topic_id != topic.id:
        raise not_found()
    return part


def readable_topic(session: Session, user: User, topic_id: int) -> Topic:
    topic = next((one for one in readable(session, user) if one.id == topic_id), None)
    if topic is None:
        raise not_found()
    return topic


def verdict_of(session: Session, topic: Topic, user: User, verdict_id: int) -> Verdict:
    """A subscriber sees only the hits, and nobody the examples that were brought."""
    verdict = part_of(session, topic, Verdict, verdict_id)
    if verdict.run_id is None or not (verdict.relevant or topic.user_id == user.id):
        raise not_found()
    return verdict


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


async def _user(request: Request) -> User:
    if request.state.credential is None:
        raise HTTPException(401, "Sign in, or give a valid token.", {"WWW-Authenticate": "Bearer"})
    user: User = request.state.credential.user
    return user


Here = Annotated[Site, Depends(_site)]
Me = Annotated[User, Depends(_user)]


async def _admin(user: Me) -> User:
    if not user.admin:
        raise not_found()
    return user


Admin = Annotated[User, Depends(_admin)]
