"""The pages, a file to a subject."""

from fastapi import APIRouter

from nightsift.web.pages import (
    account,
    admin,
    assets,
    collection,
    examples,
    exports,
    feeds,
    hit,
    home,
    mail_links,
    sharing,
    signin,
    subtopics,
    suggestions,
    topic,
    why,
)

router = APIRouter()
for _subject in (
    assets,
    signin,
    home,
    topic,
    collection,
    hit,
    examples,
    subtopics,
    sharing,
    account,
    admin,
    mail_links,
    feeds,
    why,
    suggestions,
    exports,
):
    router.include_router(_subject.router)
