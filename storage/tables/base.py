"""What all tables share."""

import json
from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated, ClassVar

from sqlalchemy import JSON, DateTime, Dialect, Enum, ForeignKey, MetaData, Text, TypeDecorator
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, orm_insert_sentinel


class UtcDateTime(TypeDecorator[datetime]):
    """Aware times in and out. SQLite would drop the zone."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=value.tzinfo or UTC).astimezone(UTC)


class PathList(TypeDecorator[list[str]]):
    """JSON as text, so that equal lists can be indexed and grouped on both databases."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: list[str] | None, dialect: Dialect) -> str:
        return json.dumps(list(value or ()), ensure_ascii=False)

    def process_result_value(self, value: str | None, dialect: Dialect) -> list[str]:
        return list(json.loads(value or "[]"))


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        str: Text,
        datetime: UtcDateTime,
        list[str]: JSON,
        list[int]: JSON,
        dict[str, str]: JSON,
        dict[str, list[str]]: JSON,
        StrEnum: Enum(StrEnum, native_enum=False, length=16),
    }


Id = Annotated[int, mapped_column(primary_key=True)]
# SQLite would give a deleted row's id to the next row, while a run may still be writing under it.
UNIQUE_IDS = {"sqlite_autoincrement": True}


class Batched:
    """A table whose new rows SQLite takes in one statement. At the end of each statement it writes
    out the full-text index, which one row at a time makes several times slower.
    """

    _sentinel: Mapped[int] = orm_insert_sentinel("sentinel")


def part_of(table: str) -> ForeignKey:
    return ForeignKey(f"{table}.id", ondelete="CASCADE")
