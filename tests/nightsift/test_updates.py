from datetime import timedelta

import pytest

from crawler.changes import new_passages
from storage import readings
from storage.tables import Topic
from tests.support.clock import installation_at, later, tick_at
from tests.support.mail import plain
from tests.support.web import Answer, article

OLD = "Rangers counted 12 jaguars in the reserve this spring, more than in any year since the war."
NEW = (
    "On Tuesday the ministry confirmed that the road through the wetland will not be built at all."
)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (f"{OLD}\n{NEW}", [NEW]),
        (f"{OLD} {NEW}", [NEW]),
        (f"{OLD}\nSponsors object. {NEW}", [NEW]),
        (f"{OLD}\nThis article has been retracted.", ["This article has been retracted."]),
        (OLD.replace("12", "14"), []),
        (f"Updated on Tuesday, 5 January 2027.\n{OLD}\n1,204 people are reading this.", []),
        (f"{OLD}\nAdvertisement: {NEW}", []),
        (f"{OLD}\n{NEW.rstrip('.')}", []),
    ],
    ids=[
        "paragraph",
        "sentence",
        "no advert",
        "retraction",
        "figure",
        "date and counter",
        "advert",
        "headline",
    ],
)
def test_only_new_prose_is_a_change(text, found):
    assert new_passages(OLD, text) == found


@pytest.mark.usefixtures("database_url")
def test_a_starred_page_is_revisited_ever_more_rarely_and_told_once(cli, web, add_topic, sink):
    text = [OLD]

    def page(request):
        tag = str(len(text[0]))
        if request.headers.get("If-None-Match") == tag:
            return Answer(status=304)
        return Answer(article("Jaguars", text[0]), headers={"ETag": tag})

    add_topic()
    web.index(web.site.add("/a", page))
    web.publish("cars", [1])
    cli("run").ok()
    with installation_at(later()) as installation, installation.database.write() as session:
        readings.mark(session, session.get(Topic, 1).user_id, [1], starred=True)
    sink.take()
    visited = []
    for day in range(1, 10):
        text[0] = OLD if day < 5 else f"{OLD} {NEW}"
        web.site.requests.clear()
        tick_at(later() + timedelta(days=day))
        visited += [day for path in web.site.paths if path in ("/a", "/cars/1")]
    [mail] = sink.take()
    assert visited == [1, 3, 7, 8]
    assert mail["Subject"] == "Updated pages: cats"
    assert "ministry confirmed" in plain(mail)


def test_all_hits_are_watched_if_the_user_asks(cli, web, add_topic, sink):
    add_topic(options=("--source", "searxng", "--watch-all"))
    web.index(web.site.add("/a", [article("Jaguars", OLD), article("Jaguars", f"{NEW} {OLD}")]))
    cli("run").ok()
    tick_at(later(days=1))
    assert "Updated: Jaguars" in plain(sink.messages[1])
