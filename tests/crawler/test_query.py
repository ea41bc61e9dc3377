import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.errors import QueryError
from crawler.matching import Content
from crawler.query import parse
from crawler.sources import arxiv, searxng


@pytest.mark.parametrize(
    ("typed", "for_web", "for_arxiv"),
    [
        ("flow battery", "flow battery", "(all:flow AND all:battery)"),
        ("“flow battery” -car", '"flow battery" -car', '(all:"flow battery" ANDNOT all:car)'),
        ("a OR b c", "(a OR b) c", "((all:a OR all:b) AND all:c)"),
        ("a AND b OR c", "(a b) OR c", "((all:a AND all:b) OR all:c)"),
        ("a AND NOT (b OR c)", "a -(b OR c)", "(all:a ANDNOT (all:b OR all:c))"),
        ("covid-19 C++", "covid-19 C++", '(all:"covid-19" AND all:"C++")'),
        ("grid site:www.Example.org", "grid site:example.org", "(all:grid)"),
        ("oil & gas - prices", "oil gas prices", "(all:oil AND all:gas AND all:prices)"),
        ("cat:cs.CL", "cs.CL", "cat:cs.CL"),
        ("!!g :de", "g de", '(all:"!!g" AND all:":de")'),
    ],
)
def test_each_source_gets_the_query_in_its_own_syntax(typed, for_web, for_arxiv):
    assert searxng.render(parse(typed)) == for_web
    assert arxiv.render(parse(typed)) == for_arxiv


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        (" ", "empty"),
        ('solar "cell', "character 7: this quotation mark"),
        ("(a OR b", "its end: a parenthesis is still open"),
        ("a) b", "character 2: this parenthesis"),
        ("a OR OR b", "character 6: a word is missing"),
        ("-a", "only excludes"),
        ("(" * 30 + "a", "nest over"),
        ("a " * 2000, "over 2000 characters"),
    ],
)
def test_a_broken_query_is_refused_with_the_place(typed, complaint):
    with pytest.raises(QueryError, match=complaint):
        parse(typed)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("battery", True),
        ('"flow battery"', True),
        ('"battery flow"', False),
        ("flow -vanadium", False),
        ("zinc OR VANADIUM", True),
        ("vanad*", True),
        ("van", False),
        ("C++", False),
        ("电池", True),
        ("реклама", True),
        ("flow site:example.org", True),
        ("flow site:ample.org", False),
    ],
)
def test_a_query_applies_to_text(typed, expected):
    text = "Vanadium flow batteries, type C. 液流电池技术 в рекламе"
    assert Content(text, "https://news.example.org/a").fits(parse(typed)) is expected


@given(st.lists(st.sampled_from([*'()"-* ', " OR ", " AND ", " NOT ", "site:", "é", "!", "x"])))
def test_any_typing_is_refused_or_can_be_used_everywhere(pieces):
    try:
        query = parse("".join(pieces))
    except QueryError:
        return
    assert not any(word.startswith("!") for word in searxng.render(query).split())
    assert (arxiv.render(query) or "").count('"') % 2 == 0
    assert Content("", None).fits(query) is False
