import pytest
from aiosmtpd.smtp import AuthResult

from nightsift.digest.smtp import is_loopback
from tests.support.mail import MailSink, listed
from tests.support.web import free_port


@pytest.fixture
def urls(web, add_topic):
    add_topic()
    return web.publish("habitat", [1])


@pytest.mark.usefixtures("database_url")
def test_a_digest_outlives_an_outage_and_is_sent_once(cli, urls, servers, monkeypatch):
    port = free_port()
    monkeypatch.setenv("NIGHTSIFT_SMTP_URL", f"smtp://127.0.0.1:{port}")
    failed = cli("run")
    assert (failed.status, "waits in the outbox" in failed.err) == (1, True)
    sink = servers(MailSink(port))
    cli("run").ok()
    cli("run").ok()
    assert [listed(mail) for mail in sink.take()] == [urls]


def test_one_refused_address_holds_up_no_other(cli, urls, add_topic, sink):
    add_topic(user="bo@example.org")
    sink.refused.add("ada@example.org")
    assert "No such mailbox" in cli("run").err
    assert [mail["To"] for mail in sink.take()] == ["bo@example.org"]


@pytest.mark.parametrize("option", ["tls_context", "ssl_context"], ids=["STARTTLS", "smtps"])
def test_mail_goes_only_to_a_trusted_server(cli, urls, servers, tls, trust, monkeypatch, option):
    sink = servers(MailSink(**{option: tls}))
    monkeypatch.setenv("NIGHTSIFT_SMTP_URL", sink.url)
    assert "certificate is not trusted" in cli("run").err
    assert not sink.messages
    trust()
    cli("run").ok()
    assert len(sink.messages) == 1


@pytest.mark.filterwarnings("ignore:Session.login_data")
@pytest.mark.parametrize("password", ["p@ss/w%20rd ", "pässword"])
def test_a_refused_login_explains_app_passwords(
    cli, urls, servers, tls, trust, monkeypatch, password
):
    def check(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password == password.encode(), handled=False)

    trust()
    sink = servers(MailSink(tls_context=tls, authenticator=check, auth_required=True))
    monkeypatch.setenv("NIGHTSIFT_SMTP_URL", sink.url)
    monkeypatch.setenv("NIGHTSIFT_SMTP_USER", "me@example.org")
    monkeypatch.setenv("NIGHTSIFT_SMTP_PASSWORD", f"not {password}")
    refused = cli("run").err
    assert "app password" in refused
    assert password not in refused
    monkeypatch.setenv("NIGHTSIFT_SMTP_PASSWORD", password)
    cli("run").ok()
    assert sink.take()[0]["From"] == "Nightsift <me@example.org>"


def test_only_loopback_may_go_without_tls():
    assert all(map(is_loopback, ["localhost", "127.0.0.1", "::1"]))
    assert not any(map(is_loopback, ["localhost.example.org", "10.0.0.1", "127.0.0.1.example"]))
