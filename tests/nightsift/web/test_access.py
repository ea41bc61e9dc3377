"""Who gets what, and the checks that every request passes."""

import re

import pytest
from fastapi.openapi.utils import get_openapi
from sqlalchemy import select

from nightsift.web import api, pages
from storage.tables import Base, Credential, Example, Subscription, Suggestion, Verdict
from tests.support.app import running
from tests.support.stories import Story
from tests.support.web import article

FORM = {
    "do": "yes",
    "email": "eve@example.org",
    "path": "x",
    "old": "habitat",
    "admin": "true",
    "name": "x",
    "queries": "x",
    "sources": "searxng",
    "url": "http://127.0.0.1:1/",
    "relevant": "true",
}
# What a subscriber may do with someone else's topic.
READING = {
    "GET /topics/{topic_id}",
    "GET /topics/{topic_id}/export",
    "GET /topics/{topic_id}/hits/{verdict_id}",
    "POST /topics/{topic_id}/read",
    "POST /topics/{topic_id}/join",
    "POST /topics/{topic_id}/leave",
    "GET /api/topics/{topic_id}",
    "GET /api/topics/{topic_id}/hits",
    "GET /api/topics/{topic_id}/hits/{hit_id}/text",
}


def routes():
    described = get_openapi(
        title="All", version="1", routes=api.router.routes + pages.router.routes
    )
    return [
        f"{verb.upper()} {path}" for path, verbs in described["paths"].items() for verb in verbs
    ]


def contents(app):
    with app.site.read() as session:
        tables = Base.metadata.sorted_tables
        return {table.name: session.execute(select(table)).all() for table in tables}


@pytest.fixture
def attempt(app, ada, cats):
    """Makes a request of a route, for things of Ada's that exist."""
    ada.submit(f"{cats}/subscribers", email="bo@example.org")
    with app.site.write() as session:
        session.add(Suggestion(id=1, topic_id=1, kind="query", value="puma", reason="A test."))
        hit = session.scalar(select(Verdict.id).where(Verdict.relevant, Verdict.run_id > 0))
        first = [session.scalar(select(table.id)) for table in (Example, Subscription, Credential)]
    ids = dict(zip(("example_id", "subscription_id", "credential_id"), first, strict=True))
    ids |= {"verdict_id": hit, "hit_id": hit, "topic_id": 1, "mail_id": 1, "user_id": 1}
    ids["suggestion_id"] = 1

    def ask(route, browser, program):
        verb, path = route.split()
        url = re.sub(r"\{(\w+)\}", lambda name: str(ids.get(name[1], "forged")), path)
        if path.endswith("/files"):
            return program.post(url, files={"files": ("a.txt", "A title\nA text")})
        if path.startswith("/api/"):
            body = {"relevant": False} if path.endswith(("rating", "examples")) else {"name": "x"}
            return program.request(verb, url, json=body if verb[0] == "P" else None)
        return browser.request(
            verb, url, data=FORM if verb == "POST" else None, allow_redirects=False
        )

    return ask


def test_nobody_gets_or_changes_anything(app, attempt):
    before, stranger = contents(app), app.stranger()
    assert len(routes()) > 50
    for route in set(routes()) - {"GET /signin", "POST /signin"}:
        reply = attempt(route, stranger, stranger)
        turned_away = reply.headers.get("Location") == "/signin"
        assert turned_away or reply.status_code in (401, 404, 410), route
        assert "cats" not in reply.text
    assert contents(app) == before


@pytest.mark.parametrize("subscribed", [False, True], ids=["another user", "a subscriber"])
def test_others_get_and_change_nothing_of_an_owners(app, attempt, cats, subscribed):
    other = app.sign_in("bo@example.org" if subscribed else "eve@example.org")
    if subscribed:
        other.submit(f"{cats}/join")
        for private in ("?show=rejected", "/export?show=rejected", "/export?format=topic"):
            assert other.get(cats + private).status_code == 404
    program, before = other.api(), contents(app)
    theirs = {route for route in routes() if "{" in route or "/admin" in route}
    for route in theirs - (READING if subscribed else set()):
        assert attempt(route, other, program).status_code in (404, 410), route
    assert contents(app) == before
    for route in set(routes()) - theirs if not subscribed else ():
        assert route.startswith("POST") or "cats" not in attempt(route, other, program).text


def test_the_owner_can_use_the_routes_that_others_cannot(ada, attempt):
    """So the refusals above are not for some other reason."""
    program = ada.api()
    last = ("/delete", "/leave", "/join", "/role", "/suggestions")
    for route in routes():
        if "_id}" in route and not route.endswith(last) and not route.startswith("DELETE"):
            assert attempt(route, ada, program).status_code not in (401, 403, 404, 500), route


def test_one_topics_id_opens_no_other_topics_hit(app, cats, ada):
    hit = next(iter(ada.cards(cats).values()))
    eve = app.sign_in("eve@example.org")
    eve.submit("/topics", queries="x", sources="searxng")
    assert eve.get(hit.replace("/topics/1/", "/topics/2/")).status_code == 404


def test_a_cookie_opens_no_api_and_a_token_no_page(ada):
    assert ada.get("/api/topics").status_code == 401
    assert ada.api().get("/account").url.endswith("/signin")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "http://evil.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
    ],
)
def test_a_form_from_another_site_is_refused(ada, headers, status):
    assert ada.post("/account/tokens", headers=headers).status_code == status


def test_a_name_that_is_not_ours_is_refused(app):
    def status(path, host):
        return app.stranger().get(path, headers={"Host": host}).status_code

    assert status("/signin", "rebound.example") == 400
    assert [status("/signin", host) for host in ("localhost:1", "[::1]", "10.0.0.5")] == [200] * 3
    assert status("/healthz", "container") == 200


@pytest.mark.parametrize("prefix", ["", "/alerts"], ids=["stripped", "kept"])
def test_it_works_under_a_path_behind_a_proxy(monkeypatch, prefix):
    monkeypatch.setenv("NIGHTSIFT_BASE_URL", "https://Example.org/alerts/")
    with running() as app:
        proxy, origin = app.stranger(), {"Origin": "https://example.org"}
        reply = proxy.post(
            prefix + app.link("a@example.org"), headers=origin, allow_redirects=False
        )
        assert reply.headers["Location"] == "/alerts/"
        cookie = reply.headers["Set-Cookie"]
        assert all(part in cookie for part in ("Secure", "HttpOnly", "Path=/alerts", "SameSite"))
        proxy.headers.update({"Cookie": cookie.partition(";")[0], "Host": "example.org"})
        page = proxy.page(f"{prefix}/account")
        assert proxy.get(f"{prefix}/api/topics").status_code == 401
    targets = [n.attributes.get("href") or n.attributes["action"] for n in page.css("[href], form")]
    assert all(target.startswith(("/alerts/", "#")) for target in targets)


def test_fetched_text_stays_text_everywhere(cli, web, add_topic, ada):
    markup = '<img src=x onerror="alert(1)">'
    add_topic(name=markup)
    web.page("/a", Story("", markup, f"A jaguar {markup} was seen here."))
    cli("run").ok()
    [hit] = ada.cards("/topics/1").values()
    ada.submit(hit, do="move", subtopic=markup)
    for path in ("/", "/topics/1", hit, "/topics/1/examples", "/topics/1/settings", "/account"):
        reply = ada.get(path)
        assert "&lt;img" in reply.text
        assert "<img src=x" not in reply.text
        assert "script-src 'self';" in reply.headers["Content-Security-Policy"]
    feed = ada.page("/topics/1").css_first("link[rel=alternate]").attributes["href"]
    assert "jaguar &amp;lt;img" in ada.get(feed).text


def test_an_example_is_never_a_path_on_the_server(ada, cats, tmp_path):
    secret = tmp_path / "secret.html"
    secret.write_text(article("Secret", "The server's own file."))
    for typed in (str(secret), secret.as_uri()):
        assert "Secret" not in ada.post(f"{cats}/examples", data={"links": typed}).text
    reply = ada.post(f"{cats}/examples", files={"files": (str(secret), "")})
    assert "empty" in reply.text
    assert "Secret" not in reply.text


def test_a_large_request_is_refused(app, ada, cats):
    assert app.stranger().post("/signin", data={"email": "a" * 20_000}).status_code == 413
    chunks = (bytes(10**6) for _ in range(51))
    program = ada.api()
    program.headers["Content-Type"] = "application/json"
    assert program.post("/api/topics", data=chunks).status_code == 413
