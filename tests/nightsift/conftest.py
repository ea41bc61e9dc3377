import pytest

from nightsift.cli.main import execute
from tests.support.processes import Result
from tests.support.stories import story, write_examples
from tests.support.web import article, searxng


@pytest.fixture(autouse=True)
def local_network(violations, monkeypatch):
    monkeypatch.setenv("NIGHTSIFT_ALLOW_NETWORKS", "127.0.0.0/8")
    monkeypatch.setenv("NIGHTSIFT_HOST_DELAY", "0")


@pytest.fixture
def cli(capsys):
    """The command line, in this process."""

    def call(*arguments):
        status = execute(list(map(str, arguments)))
        return Result(status, *capsys.readouterr())

    return call


class Web:
    """A site, and a search endpoint that returns whatever has been published."""

    def __init__(self, site):
        self.site = site
        self.results = []
        site.add("/search", searxng(self.results))

    def index(self, url, title="", snippet=""):
        self.results.append({"url": url, "title": title, "content": snippet})
        return url

    def publish(self, kind, numbers):
        return [self.page(f"/{kind}/{number}", story(kind, number)) for number in numbers]

    def page(self, path, made, head=""):
        return self.index(self.site.add(path, article(made.title, made.text, head)), made.title)


@pytest.fixture
def web(site, monkeypatch):
    monkeypatch.setenv("NIGHTSIFT_SEARXNG_URL", site.url)
    return Web(site)


@pytest.fixture
def add_topic(cli, web, tmp_path):
    """Registers a topic that searches `web`, with examples of the kinds given."""

    def add(*kinds, name="cats", user="ada@example.org", options=("--source", "searxng")):
        if kinds:
            options = (*options, "--example", write_examples(tmp_path / "examples.jsonl", *kinds))
        return cli("topic", "add", name, "--query", "jaguar", "--user", user, *options).ok()

    return add


@pytest.fixture
def hits(cli):
    """A topic's hits by address."""

    def listing(*options, name="cats"):
        return {hit["url"]: hit for hit in cli("hits", name, "--json", *options).ok().lines}

    return listing
