import pytest

from tests.support.app import running


@pytest.fixture
def public(violations, monkeypatch):
    """A base URL that a phone could reach."""
    monkeypatch.setenv("NIGHTSIFT_BASE_URL", "http://nightsift.test")


@pytest.fixture
def app(request, web, sink):
    for first in {"database_url", "public"} & set(request.fixturenames):
        request.getfixturevalue(first)
    with running() as app:
        yield app


@pytest.fixture
def ada(app):
    return app.sign_in()


@pytest.fixture
def cats(cli, web, add_topic, ada):
    """Ada's topic after one night: three hits in each of two subtopics, and eight rejects."""
    add_topic("habitat", "hunting")
    for kind, count in (("habitat", 3), ("hunting", 3), ("cars", 8)):
        web.publish(kind, range(count))
    cli("run").ok()
    return "/topics/1"
