import os
import runpy
import ssl
from contextlib import ExitStack, closing
from pathlib import Path
from uuid import uuid4

import hypothesis
import psycopg
import pytest
import trustme
from huggingface_hub import try_to_load_from_cache

from nightsift.settings import DEFAULT_ENCODER
from tests.support import postgresql
from tests.support.mail import MailSink
from tests.support.web import Site

OFFLINE = Path(__file__).parent / "support" / "offline"

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")
runpy.run_path(str(OFFLINE / "sitecustomize.py"))
# The tests start hundreds of processes. None should compile the source again, or keep a pool of
# threads spinning on cores that the others need.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"No test may skip in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def violations(tmp_path_factory, monkeypatch):
    """Cuts each test off from the machine's settings, and fails it if it reaches out."""
    folder = tmp_path_factory.mktemp("machine")
    for name in list(os.environ):
        if name.startswith("NIGHTSIFT_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    log = folder / "violations"
    monkeypatch.setenv("OFFLINE_VIOLATIONS", str(log))
    monkeypatch.setenv("PYTHONPATH", str(OFFLINE))
    monkeypatch.setenv("NIGHTSIFT_HOME", str(folder / "home"))
    monkeypatch.setenv("NIGHTSIFT_ENCODER", "none")
    yield log
    assert not log.exists(), log.read_text()


@pytest.fixture
def home():
    return Path(os.environ["NIGHTSIFT_HOME"])


@pytest.fixture(scope="session")
def postgresql_server():
    programs = postgresql.find_programs()
    if not programs:
        pytest.skip("PostgreSQL's server is not installed")
    with postgresql.running(programs) as server:
        yield server


@pytest.fixture
def new_database(request, tmp_path, monkeypatch):
    """Call it for an empty database of a kind, which the settings then name."""

    def make(kind):
        name = f"test_{uuid4().hex}"
        url = f"sqlite:///{tmp_path / name}.db"
        if kind == "postgresql":
            server = request.getfixturevalue("postgresql_server").url
            with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE {name}")
            url = f"{server}/{name}"
        monkeypatch.setenv("NIGHTSIFT_DATABASE_URL", url)
        return url

    return make


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, new_database):
    """An empty database of each kind in turn."""
    return new_database(request.param)


@pytest.fixture
def servers():
    with ExitStack() as stack:
        yield lambda server: stack.enter_context(closing(server))


@pytest.fixture
def site(servers):
    return servers(Site())


@pytest.fixture
def other_site(servers):
    try:
        return servers(Site("127.0.0.2"))
    except OSError:
        pytest.skip("this system has no loopback address 127.0.0.2")


@pytest.fixture
def sink(servers, monkeypatch):
    sink = servers(MailSink())
    monkeypatch.setenv("NIGHTSIFT_SMTP_URL", sink.url)
    return sink


@pytest.fixture(scope="session")
def encoder_folder():
    """The default encoder, from the cache that its first use fills."""
    tokenizer = try_to_load_from_cache(DEFAULT_ENCODER, "tokenizer.json")
    if not isinstance(tokenizer, str):
        pytest.skip("the sentence encoder has not been downloaded; `nightsift sift` does that")
    return Path(tokenizer).parent


@pytest.fixture(scope="session")
def authority():
    return trustme.CA()


@pytest.fixture
def tls(authority):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    return context


@pytest.fixture
def trust(authority, tmp_path, monkeypatch):
    """Call it to make the tests' certificate authority trusted."""
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    return lambda: monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
