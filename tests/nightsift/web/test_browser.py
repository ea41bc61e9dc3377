import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.mail import html
from tests.support.processes import COMMAND, wait_until
from tests.support.web import free_port


@pytest.fixture
def page():
    browser = shutil.which("chromium")
    if not browser:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        offline = ["--host-resolver-rules=MAP nightsift.test 127.0.0.1, MAP * ~NOTFOUND"]
        page = playwright.chromium.launch(executable_path=browser, args=offline).new_page()
        expect.set_options(timeout=20_000)
        problems = []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and problems.append(line))
        yield page
        assert not problems


@pytest.fixture
def first_link(web, sink, monkeypatch):
    port = free_port()
    monkeypatch.setenv("NIGHTSIFT_BASE_URL", f"http://nightsift.test:{port}")
    with subprocess.Popen([COMMAND, "serve", "--port", str(port)], stdout=subprocess.PIPE) as serve:
        try:
            yield next(line for line in serve.stdout if line.startswith(b"http")).decode().strip()
        finally:
            serve.kill()


def test_from_first_start_to_a_rating_from_the_mail(page, first_link, web, sink, hits):
    for number in range(8):
        web.publish("habitat", [number])
        web.publish("cars", [number])
    page.goto(first_link)
    page.get_by_label("Email address").fill("ada@example.org")
    page.get_by_role("button", name="Make my account").click()

    page.get_by_label("Search for").fill("(jaguar")
    page.get_by_label("Name").fill("cats")
    for group in ("Papers", "Web and news"):
        page.get_by_label(group).uncheck()
    page.get_by_text("Single sources").click()
    page.get_by_label("SearXNG", exact=True).check()
    page.get_by_role("button", name="Create and search").click()
    expect(page.get_by_role("alert")).to_contain_text("parenthesis")
    page.get_by_label("Search for").fill("jaguar")
    page.get_by_role("button", name="Create and search").click()

    expect(page.locator(".card")).to_have_count(16)
    page.keyboard.press("j")
    for key in "ynynynynyn":
        page.keyboard.press(key)
    expect(page.locator("[data-key=u]")).to_have_count(10)
    page.keyboard.press("u")
    expect(page.locator("[data-key=u]")).to_have_count(9)
    page.keyboard.press("n")
    page.get_by_role("link", name="See what it has learnt").click()
    expect(page.locator(".card")).to_have_count(8)
    expect(page.locator(".card", has_text="cars story")).to_have_count(0)

    page.get_by_role("link", name="Account").click()
    page.get_by_role("button", name="Send one now").click()
    expect(page.locator("#digests li")).to_have_count(1)
    wait_until(lambda: sink.messages)
    page.context.clear_cookies()
    page.goto("about:blank")
    page.set_content(html(sink.messages[0]))
    url = page.locator("h3 a").first.get_attribute("href")
    page.get_by_role("link", name="Not relevant").first.click()
    button = page.get_by_role("button", name="Not relevant").first
    expect(button).to_have_attribute("aria-pressed", "false")
    assert url in hits()
    button.click()
    expect(button).to_have_attribute("aria-pressed", "true")
    assert url in hits("--rejected")
