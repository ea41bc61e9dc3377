import io
import re
from datetime import UTC, datetime, timedelta
from zipfile import ZipFile

import pytest

from tests.support.app import running
from tests.support.mail import listed, plain
from tests.support.processes import wait_until


def is_signed_in(client):
    return not client.get("/account").url.endswith("/signin")


def test_a_mailed_link_signs_in_once_and_only_by_its_button(app, ada, sink):
    phone = app.stranger()
    phone.submit("/signin", email=" ADA@example.org")
    wait_until(lambda: sink.messages)
    [link] = re.findall(r"http\S+", plain(sink.messages[0]))
    phone.page(link)
    assert not is_signed_in(phone)
    phone.submit(link)
    assert is_signed_in(phone)
    assert app.stranger().post(link).status_code == 410


def test_asking_for_a_link_does_not_tell_who_has_an_account(app, ada, sink):
    def answers(email):
        replies = [app.stranger().post("/signin", data={"email": email}) for _ in range(6)]
        return [(reply.status_code, reply.text.replace(email, "")) for reply in replies]

    known = answers("ada@example.org")
    assert known == answers("eve@example.org")
    assert [status for status, _ in known] == [200] * 5 + [429]
    wait_until(lambda: len(sink.messages) == 5)
    assert {mail["To"] for mail in sink.messages} == {"ada@example.org"}


def test_links_and_sessions_expire():
    now = [datetime.now(UTC)]
    with running(clock=lambda: now[0]) as app:
        ada, link = app.sign_in(), app.link("ada@example.org")
        now[0] += timedelta(hours=1)
        assert (app.stranger().post(link).status_code, is_signed_in(ada)) == (410, True)
        now[0] += timedelta(days=91)
        assert not is_signed_in(ada)


def test_the_command_line_prints_a_link(cli, app):
    cli("user", "add", "bo@example.org").ok()
    bo = app.stranger()
    bo.submit(cli("user", "link", "bo@example.org").ok().out.strip())
    assert is_signed_in(bo)


def test_sessions_and_tokens_can_be_revoked_and_are_stored_hashed(app, ada, home):
    phone, program = app.sign_in(), ada.api()
    stored = b"".join(path.read_bytes() for path in home.glob("nightsift.db*"))
    for secret in (*phone.cookies.values(), program.headers["Authorization"].split()[1]):
        assert secret.encode() not in stored
    for form in ada.page("/account").css("form[action*=credentials]"):
        ada.submit(form.attributes["action"])
    assert (is_signed_in(phone), program.get("/api/topics").status_code) == (False, 401)
    kept = ada.cookies.copy()
    ada.submit("/signout")
    ada.cookies = kept
    assert not is_signed_in(ada)


def test_a_weekly_digest_waits_for_its_hour_and_keeps_to_its_size(cli, web, add_topic, sink):
    now = [datetime.now(UTC)]
    with running(clock=lambda: now[0]) as app:
        ada = app.sign_in()
        add_topic(options=("--source", "searxng", "--schedule", "0 0 29 2 *"))
        ada.submit("/account", timezone="Asia/Tokyo", cadence="weekly", weekday=5, hour=9, size=2)
        assert re.search(r"due on Fri .*, 09:00 JST", ada.page("/account").text())
        web.publish("habitat", range(5))
        cli("run").ok()
        app.daemon.settle()
        assert not sink.messages
        now[0] += timedelta(days=7)
        app.daemon.settle()
        [mail] = sink.take()
        assert len(listed(mail)) == 2
        past = ada.page("/account").css_first("#digests li a").attributes["href"]
        assert "And 3 more" in ada.page(past).text()


@pytest.mark.usefixtures("database_url")
def test_a_user_can_take_everything_and_leave(app, ada, cats, cli):
    archive = ZipFile(io.BytesIO(ada.get("/account/export").content))
    content = b"".join(map(archive.read, archive.namelist()))
    assert all(part in content for part in (b"jaguar", b"story 1000", b"/hunting/2"))
    bo = app.sign_in("bo@example.org")
    assert ada.post("/account/delete", data={"email": "no@example.org"}).status_code == 422
    ada.submit("/account/delete", email="ada@example.org")
    assert not is_signed_in(ada)
    assert not cli("topic", "list", "--json").lines
    assert "bo@example.org" in bo.page("/admin").text()


def test_an_admin_adds_users_sees_failures_and_tests_mail(app, ada, add_topic, web, cli, sink):
    link = ada.submit("/admin/users", email="bo@example.org").css_first("input.code")
    bo = app.stranger()
    bo.submit(link.attributes["value"])
    add_topic(user="bo@example.org", options=("--feed", f"{web.site.url}/gone"))
    cli("run")
    assert "404" in ada.page("/admin").text()
    ada.submit("/admin/test-mail")
    assert [mail["To"] for mail in sink.take()] == ["ada@example.org"]
    sink.refused.add("ada@example.org")
    assert "No such mailbox" in ada.post("/admin/test-mail").text
    ada.submit("/admin/users/2/delete")
    assert not is_signed_in(bo)
