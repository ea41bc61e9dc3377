"""The form that defines a topic, new or old."""

from fastapi import UploadFile
from pydantic import BaseModel

from classifier.texts import Strictness
from crawler.languages import LANGUAGES
from nightsift.definitions import MAX_NAME_CHARS, Definition
from nightsift.errors import UsageError
from nightsift.rules import Rule
from nightsift.sources import Group, available_sources
from nightsift.web.site import Site
from scheduler import NIGHTLY

_SCHEDULES = {
    NIGHTLY: "Every night",
    "0 6 * * MON-FRI": "Weekday mornings",
    "weekly": "Every Monday",
    "hourly": "Every hour",
}


class TopicForm(BaseModel):
    """Queries, feeds, links and rules come one to a line."""

    name: str = ""
    queries: str = ""
    sources: list[str] = []
    feeds: str = ""
    languages: str = ""
    schedule: str = NIGHTLY
    cron: str = ""
    strictness: Strictness = Strictness.BALANCED
    must: str = ""
    always: str = ""
    never: str = ""
    block: str = ""
    watch_all: bool = False
    links: str = ""
    only_matching: bool = False
    files: list[UploadFile] = []

    def definition(self) -> Definition:
        queries, feeds = lines(self.queries), self.feeds.split()
        if not self.sources and not feeds and not any(file.filename for file in self.files):
            raise UsageError("Choose where to search: tick a source, or give a feed.")
        return Definition(
            name=self.name.strip()
            or next(iter(queries), "New topic").replace('"', "")[:MAX_NAME_CHARS],
            queries=queries,
            sources=self.sources,
            feeds=feeds,
            schedule=self.cron.strip() or self.schedule,
            strictness=self.strictness,
            rules={rule: lines(getattr(self, rule)) for rule in Rule},
            languages=[self.languages],
            watch_all=self.watch_all,
        )


def lines(typed: str) -> list[str]:
    return [line for line in typed.splitlines() if line.strip()]


def choices(site: Site) -> dict[str, object]:
    """What the form's template offers."""
    offers = available_sources(site.installation.settings)
    groups = {
        group: [offer for offer in offers.values() if offer.group is group] for group in Group
    }
    return {"offers": offers, "groups": groups, "schedules": _SCHEDULES, "languages": LANGUAGES}
