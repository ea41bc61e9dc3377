"""What all of the API's routes share: paging, and the shape of an error."""

from collections.abc import Sequence
from typing import Annotated, Generic, TypeVar

from fastapi import Depends, Query
from pydantic import BaseModel, Field

from nightsift.web.site import MAX_ID

_T = TypeVar("_T")


class Problem(BaseModel):
    detail: str


class Page(BaseModel, Generic[_T]):
    items: Sequence[_T]
    next_offset: int | None = Field(description="The next page's `offset`; null on the last.")


class _Paging:
    def __init__(
        self,
        offset: Annotated[int, Query(ge=0, le=MAX_ID)] = 0,
        limit: Annotated[int, Query(ge=1, le=500)] = 50,
    ) -> None:
        self.offset, self._limit = offset, limit
        self.to_read = limit + 1
        """One more than a page tells whether there is another."""

    def page(self, read: Sequence[_T]) -> Page[_T]:
        following = self.offset + self._limit if len(read) > self._limit else None
        return Page(items=read[: self._limit], next_offset=following)


Paging = Annotated[_Paging, Depends()]
