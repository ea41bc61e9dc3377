"""All that is a user's, as one archive."""

import json
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from zipfile import ZIP_DEFLATED, ZipFile

from crawler.outputs.formats import Format
from nightsift.exports.collection import export, file_name
from nightsift.hits import Filters
from nightsift.subscriptions import readable
from storage.database import Database
from storage.tables import User

_SETTINGS = ("email", "timezone", "cadence", "digest_hour", "digest_weekday", "digest_size")


def account_archive(database: Database, user: User) -> Iterator[bytes]:
    with TemporaryFile() as file:
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            for name, pieces in _contents(database, user):
                with archive.open(name, "w", force_zip64=True) as member:
                    member.writelines(piece.encode() for piece in pieces)
        file.seek(0)
        while chunk := file.read(1 << 20):
            yield chunk


def _contents(database: Database, user: User) -> Iterator[tuple[str, Iterable[str]]]:
    yield "account.json", [json.dumps({name: getattr(user, name) for name in _SETTINGS})]
    with database.read() as session:
        followed = readable(session, user)
    parts = [("", None, Filters()), ("hits-", Format.JSONL, Filters())]
    parts += [("starred-", Format.JSONL, Filters(starred_by=user.id))]
    for topic in followed:
        for prefix, form, filters in parts if topic.user_id == user.id else parts[-1:]:
            yield (
                f"{topic.id}/{prefix}{file_name(topic, form)}",
                export(database, topic, form, filters),
            )
