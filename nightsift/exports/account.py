"""All that is a user's, as one archive."""

import json
from collections.abc import Iterator
from tempfile import TemporaryFile
from zipfile import ZIP_DEFLATED, ZipFile

from nightsift.definitions import definition_of
from nightsift.hits import list_hits
from storage import examples, topics
from storage.database import Database
from storage.tables import User


def account_archive(database: Database, user: User) -> Iterator[bytes]:
    with TemporaryFile() as file:
        with ZipFile(file, "w", ZIP_DEFLATED) as archive, database.read() as session:
            for topic in topics.of_user(session, user.id):
                taught = [
                    {
                        "url": one.verdict.document.url,
                        "title": one.verdict.document.title,
                        "text": one.verdict.document.text,
                        "relevant": one.relevant,
                        "labels": one.subtopics,
                    }
                    for one in examples.of_topic(session, topic.id)
                ]
                parts = {
                    "topic": [vars(definition_of(topic))],
                    "examples": taught,
                    "hits": list(map(vars, list_hits(session, topic.id))),
                }
                for name, lines in parts.items():
                    content = "".join(json.dumps(line, default=str) + "\n" for line in lines)
                    archive.writestr(f"{topic.id}/{name}.jsonl", content)
        file.seek(0)
        while chunk := file.read(1 << 20):
            yield chunk
