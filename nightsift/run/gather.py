"""Has all sources and feeds work at once, while the topics that have their answers go on."""

import asyncio
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Self

from nightsift.run.feeds import Poller, followers
from nightsift.run.plan import Shared
from nightsift.run.progress import Progress
from nightsift.run.search import Searcher
from storage.tables import Topic


class Gathering:
    def __init__(
        self,
        searcher: Searcher,
        queues: Mapping[str, Sequence[Shared]],
        poller: Poller,
        topics: Sequence[Topic],
    ) -> None:
        askers = (asker for queue in queues.values() for shared in queue for asker in shared.askers)
        self._expected = Counter(asker.topic.id for asker in askers)
        self._expected.update({topic.id: len(topic.feeds) for topic in topics})
        self._answered: Counter[int] = Counter()
        self._changed = asyncio.Event()
        work = [searcher.work_through(name, queue, self._done) for name, queue in queues.items()]
        work += [self._poll(poller, url, following) for url, following in followers(topics).items()]
        self._tasks = list(map(asyncio.create_task, work))
        self._all = asyncio.gather(*self._tasks)
        self._all.add_done_callback(lambda _: self._changed.set())

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(self._all, *self._tasks, return_exceptions=True)

    async def wait_for(self, topic_id: int, progress: Progress) -> None:
        """Raises what has stopped the work, such as a failed database."""
        while self._answered[topic_id] < self._expected[topic_id]:
            if self._all.done():
                self._all.result()
            progress("Searching", self._answered[topic_id], self._expected[topic_id])
            await self._changed.wait()

    async def _poll(self, poller: Poller, url: str, following: Sequence[Topic]) -> None:
        await poller.poll(url, following)
        for topic in following:
            self._done(topic)

    def _done(self, topic: Topic) -> None:
        self._answered[topic.id] += 1
        self._changed.set()
        self._changed = asyncio.Event()
