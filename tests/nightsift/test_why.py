import pytest

from tests.support.clock import later, tick_at
from tests.support.stories import Story, story
from tests.support.web import Answer, article, rss


@pytest.fixture
def why(cli):
    def ask(url, *options):
        [answer] = cli("why", "cats", url, "--json", *options).ok().lines
        return answer["outcome"], " ".join(answer["explanation"])

    return ask


@pytest.mark.usefixtures("database_url")
def test_each_fate_of_a_page_that_was_returned(cli, web, add_topic, why, sink):
    web.site.add("/robots.txt", "User-agent: *\nDisallow: /private")
    [example] = web.publish("habitat", [50])
    add_topic("habitat", options=("--source", "searxng", "--never", "tapir", "--example", example))
    hits, cars = web.publish("habitat", range(25)), web.publish("cars", range(30))
    copy = web.page("/copy", Story("", "Reprinted", story("habitat", 0).text))
    ruled = web.page("/tapir", Story("", "A tapir", story("habitat", 99).text))
    blocked = web.index(web.site.add("/private", "x"), "Jaguar dealer", "Engine and gearbox.")
    broken = web.index(web.site.add("/x", Answer(status=403)), "Jaguar coupe", "Torque, brakes.")
    cli("run").ok()
    assert {why(url)[0] for url in hits} == {"mailed", "hit"}
    for url, outcome, words in [
        (max(hits, key=lambda url: why(url)[0]), "mailed", "It was mailed on"),
        (copy, "merged", hits[0]),
        (ruled, "ruled out", "tapir, which you never want"),
        (cars[0], "scored too low", "It lacks words that count for your hits: "),
        (blocked, "blocked by robots", "robots.txt"),
        (broken, "unreadable", "403"),
        (example, "example", "never mailed"),
    ]:
        answer = why(f"{url}?utm_source=x")
        assert (answer[0], words in answer[1]) == (outcome, True), answer


def test_an_unseen_page_is_judged_now_and_one_step_makes_it_an_example(cli, web, add_topic, why):
    web.site.add("/robots.txt", "User-agent: *\nDisallow: /private")
    add_topic("habitat")
    [car, *_] = web.publish("cars", range(8))
    [seen] = web.publish("habitat", [1])
    cli("run").ok()
    wanted = story("habitat", 2).text.lower().replace("jaguar", "panther")
    unseen = web.site.add("/unseen", article("Panthers", wanted))
    outcome, told = why(unseen)
    assert outcome == "never returned"
    assert "it lacks: jaguar. If it were returned, it would be a hit" in told
    assert "It fits `jaguar`" in why(web.site.add("/car", article("Car", story("cars", 9).text)))[1]
    assert seen in why(web.site.add("/copy", article("Copy", story("habitat", 1).text)))[1]
    assert why(web.site.add("/private", "x"))[0] == "blocked by robots"
    assert why(f"{web.site.url}/gone")[0] == "unreadable"
    assert "--teach" in cli("why", "cats", unseen).err
    assert "--teach" not in cli("why", "cats", f"{web.site.url}/gone").err
    assert "has changed" not in why(car)[1]
    why(unseen, "--teach", "relevant")
    assert why(unseen)[0] == "example"
    assert "has changed" in why(car)[1]


def test_a_page_that_is_only_known_or_not_yet_judged(cli, site, add_topic, why, tmp_path):
    waiting, known = f"{site.url}/waiting", f"{site.url}/known"
    add_topic(options=("--feed", site.add("/feed", rss([("Jaguar", waiting, "")]))))
    cli("topic", "edit", "cats", "--schedule", "0 0 29 2 *").ok()
    (tmp_path / "a.csv").write_text(f"title,abstract,url,included\nA,Text,,1\nB,Text,{known},\n")
    cli("example", "add", "cats", tmp_path / "a.csv").ok()
    tick_at(later())
    assert (why(waiting)[0], why(known)[0]) == ("waiting", "already known")
