"""How often one may do what sends mail or asks other servers. Counts are kept in memory."""

from enum import Enum, auto

from fastapi import HTTPException
from limits import parse, storage, strategies


class Rate(Enum):
    SIGN_IN_AS = auto()
    SIGN_IN_FROM = auto()
    INVITE = auto()
    RUN = auto()


_LIMITS = {
    Rate.SIGN_IN_AS: (parse("5 per 15 minutes"), "sign-in links"),
    Rate.SIGN_IN_FROM: (parse("60 per 15 minutes"), "sign-in links"),
    Rate.INVITE: (parse("100 per hour"), "invitations"),
    Rate.RUN: (parse("100 per hour"), "runs"),
}


class Rates:
    def __init__(self) -> None:
        self._limiter = strategies.MovingWindowRateLimiter(storage.MemoryStorage())

    def count(self, rate: Rate, who: object) -> None:
        """Raises once there have been too many."""
        limit, what = _LIMITS[rate]
        if not self._limiter.hit(limit, rate.name, str(who)):
            seconds = limit.get_expiry()
            problem = f"Too many {what} were asked for; try again in {seconds // 60} minutes."
            raise HTTPException(429, problem, {"Retry-After": str(seconds)})
