"""The fetcher that the operator's settings describe."""

from crawler.fetch.fetcher import Fetcher, SharedTurn, alone
from nightsift.settings import Settings


def new_fetcher(settings: Settings, shared: SharedTurn = alone) -> Fetcher:
    return Fetcher(
        settings.allow_networks, settings.host_delay, contact=settings.contact, shared=shared
    )
