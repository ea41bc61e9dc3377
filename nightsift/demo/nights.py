"""The demo's story: a topic is registered, and two nights pass."""

import asyncio
import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from tempfile import mkdtemp

from nightsift.definitions import Definition
from nightsift.demo.world import World, load_pages, running
from nightsift.digest.save import save
from nightsift.hits import Filters, Hit, list_hits
from nightsift.installation import Installation, open_installation
from nightsift.night import run_night
from nightsift.registration import named_examples, register
from nightsift.reports import funnel
from nightsift.run.progress import silent
from nightsift.settings import Settings
from scheduler import NIGHTLY
from storage.tables import Topic

_TOPIC = Definition("Mercury pollution (fictional)", ["mercury"], ["searxng"], [], NIGHTLY)
_EXAMPLES = Path(__file__).with_name("examples.jsonl")


def play() -> Iterator[str]:
    """Run the demo in a temporary home, whatever the settings say, and tell it line by line."""
    os.environ["no_proxy"] = "*"
    world = World(load_pages(), datetime.now(UTC).date())
    with running(world):
        settings = Settings.model_validate(
            {
                "home": mkdtemp(prefix="nightsift-demo-"),
                "searxng_url": world.addresses["search"],
                "smtp_url": world.addresses["mail"],
                "allow_networks": "127.0.0.1/32",
                "host_delay": 0,
                "encoder": "none",
            }
        )
        with open_installation(settings) as installation:
            examples = named_examples(settings, [str(_EXAMPLES)], [])
            topic = register(installation, _TOPIC, "you@example.org", lambda: examples).topic
            yield "The query is `mercury`: a planet, a band, a ferry and a poison."
            yield "The examples are all about the poison. Every page is fictional and served here."
            for night in (1, 2):
                world.night = night
                yield from _night(installation, topic, world)


def _night(installation: Installation, topic: Topic, world: World) -> Iterator[str]:
    def judged() -> list[Hit]:
        with installation.database.read() as session:
            hits = list_hits(session, topic.id)
            return hits + list_hits(session, topic.id, Filters(rejected=True))

    before = {hit.url for hit in judged()}
    [(_, run)] = asyncio.run(run_night(installation, [topic], silent)).runs
    yield f"\nNight {world.night}: {funnel(run)}"
    yield from run.errors
    for hit in judged():
        if hit.url not in before:
            place = hit.subtopics[0] if hit.relevant else "rejected"
            yield f"  {'+' if hit.relevant else '-'} {place:<14} {hit.title}"
    while world.mails:
        folder = installation.settings.home / "digests"
        yield f"Digest: {save(world.mails.pop(), folder, f'night-{world.night}')}"
