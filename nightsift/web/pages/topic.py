"""Making, changing, running and removing a topic."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile

from nightsift import topics
from nightsift.activity import activity, status
from nightsift.definitions import checked, definition_of
from nightsift.exports.topic_file import restore_topic
from nightsift.importing import Import
from nightsift.registration import register
from nightsift.sources import Group, available_sources, cautions
from nightsift.subtopics import branches, known_subtopics
from nightsift.suggestions import yields
from nightsift.web.pages.examples import examples_page
from nightsift.web.pages.topic_form import TopicForm, choices
from nightsift.web.rates import Rate
from nightsift.web.replies import done, page
from nightsift.web.sent import read_sent
from nightsift.web.site import Here, Id, Me, own_topic
from storage import collection, subscriptions, suggestions
from storage import topics as stored_topics

router = APIRouter(prefix="/topics")


@router.get("/new")
def new(request: Request, site: Here, me: Me) -> Response:
    warnings = cautions([Group.WEB], [], site.installation.settings)
    return page(request, "new_topic.html", cautions=warnings, **choices(site))


@router.post("")
def create(request: Request, site: Here, me: Me, form: Annotated[TopicForm, Form()]) -> Response:
    def read() -> Import:
        given = read_sent(site, form.links, form.files)
        return given.only_known(given.fitting_none(typed.queries)) if form.only_matching else given

    typed = form.definition()
    made = register(site.installation, typed, me.email, read)
    run_now(request, site, me, made.topic.id)
    told = made.given.report(made.changes)
    if made.given.skipped or told[1:]:
        return examples_page(request, site, me, made.topic.id, 0, told, made.given.skipped)
    return done(request, f"/topics/{made.topic.id}", " ".join(told))


@router.post("/import")
def restore(request: Request, site: Here, me: Me, file: UploadFile) -> Response:
    topic = restore_topic(site.installation, file.file.read(), me.email, None)
    return run_now(request, site, me, topic.id)


@router.get("/{topic_id}/settings")
def settings(request: Request, site: Here, me: Me, topic_id: Id) -> Response:
    with site.read() as session:
        topic = own_topic(session, me, topic_id)
        return page(
            request,
            "topic.html",
            topic=topic,
            status=status(session, topic),
            activity=activity(session, topic),
            branches=branches(known_subtopics(session, topic), collection.tree(session, topic.id)),
            suggestions=suggestions.open_of(session, topic.id),
            yields=yields(session, topic),
            subscribers=subscriptions.to_topic(session, topic.id),
            cautions=cautions(topic.sources, topic.feeds, site.installation.settings),
            **choices(site),
        )


@router.post("/{topic_id}/settings")
def change(
    request: Request, site: Here, me: Me, topic_id: Id, form: Annotated[TopicForm, Form()]
) -> Response:
    with site.write() as session:
        topic = own_topic(session, me, topic_id)
        available = [*available_sources(site.installation.settings), *topic.sources]
        held = definition_of(topic)
        typed = replace(form.definition(), method=held.method, features=held.features)
        topics.redefine(session, topic, checked(typed, available), site.now)
    site.wake()
    return done(request, f"/topics/{topic_id}/settings", "Saved.")


@router.get("/{topic_id}/status")
def progress(site: Here, me: Me, topic_id: Id) -> dict[str, object] | None:
    with site.read() as session:
        now = status(session, own_topic(session, me, topic_id))
    return vars(now) if now else None


@router.post("/{topic_id}/run")
def run_now(request: Request, site: Here, me: Me, topic_id: Id) -> Response:
    with site.write() as session:
        topics.request_run(own_topic(session, me, topic_id), site.now)
        site.rates.count(Rate.RUN, me.id)
    site.wake()
    return done(request, f"/topics/{topic_id}")


@router.post("/{topic_id}/pause")
def pause(request: Request, site: Here, me: Me, topic_id: Id) -> Response:
    with site.write() as session:
        topics.pause(own_topic(session, me, topic_id))
    return done(request, f"/topics/{topic_id}/settings", "Paused. Its collection stays.")


@router.post("/{topic_id}/resume")
def resume(request: Request, site: Here, me: Me, topic_id: Id) -> Response:
    with site.write() as session:
        topics.resume(own_topic(session, me, topic_id), site.now)
    return done(request, f"/topics/{topic_id}/settings", "Resumed.")


@router.post("/{topic_id}/delete")
def delete(request: Request, site: Here, me: Me, topic_id: Id) -> Response:
    with site.write() as session:
        topic = own_topic(session, me, topic_id)
        stored_topics.remove(session, topic.id)
    return done(request, "/", f"Deleted {topic.name}.")
