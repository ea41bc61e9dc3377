import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.errors import QueryError
from crawler.matching import Content
from crawler.query import parse
from crawler.sources import gdelt, syntax


def library(query):
    own = syntax.within(query, "arxiv.org")
    return own and syntax.boolean(own, lambda term: syntax.quoted(term.words))


@pytest.mark.parametrize(
    ("typed", "for_web", "for_library"),
    [
        ("flow battery", "flow battery", "(flow AND battery)"),
        ("“flow battery” -car", '"flow battery" -car', '("flow battery" NOT car)'),
        ("‘sea wall’ || dyke –car", '("sea wall" OR dyke) -car', '(("sea wall" OR dyke) NOT car)'),
        ("grid site: arxiv.org", "grid site:arxiv.org", "grid"),
        ("a OR b c", "(a OR b) c", "((a OR b) AND c)"),
        ("a AND b OR c", "(a b) OR c", "((a AND b) OR c)"),
        ("a AND NOT (b OR c)", "a -(b OR c)", "(a NOT (b OR c))"),
        ("covid-19 C++ ёж", "covid-19 C++ ёж", '("covid-19" AND "C++" AND ёж)'),
        ("grid site:www.Example.org", "grid site:example.org", None),
        ("grid (site:arxiv.org OR site:a.org)", "grid (site:arxiv.org OR site:a.org)", "grid"),
        ("grid -site:a.org", "grid -site:a.org", "grid"),
        ("oil & gas - prices", "oil gas prices", "(oil AND gas AND prices)"),
        ('why? "OR"', 'why "OR"', '(why AND "OR")'),
        ("!!g :de", "g de", '("!!g" AND ":de")'),
    ],
)
def test_each_source_gets_the_query_in_its_own_syntax(typed, for_web, for_library):
    assert syntax.web(parse(typed)) == for_web
    assert library(parse(typed)) == for_library


@pytest.mark.parametrize(
    ("typed", "rendered", "whole"),
    [
        ("(zinc OR iron) covid-19 -car", '(zinc OR iron) "covid-19" -car', True),
        ("(zinc AND air) OR iron", "(zinc OR iron)", False),
        ("zinc site:a.org", "zinc domain:a.org", True),
    ],
)
def test_gdelt_gets_flat_groups(typed, rendered, whole):
    assert gdelt.render(parse(typed)) == (rendered, whole)


def test_alternatives_stay_within_their_limit_by_growing_broader():
    query = parse("(a OR b) (c OR d OR e) f")
    assert len(syntax.alternatives(query, 6)) == 6
    assert [list(map(syntax.web, one)) for one in syntax.alternatives(query, 5)] == [
        ["a", "f"],
        ["b", "f"],
    ]


def test_a_documents_own_language_adds_its_inflections():
    assert Content("Neue Zeitungen", None, "de").fits(parse("Zeitung"))
    assert not Content("Neue Zeitungen", None, "en").fits(parse("Zeitung"))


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
    assert not any(word.startswith("!") for word in syntax.web(query).split())
    assert (library(query) or "").count('"') % 2 == 0
    assert Content("", None).fits(query) is False


WORDS = ["ant", "bee", "cod", "doe"]
QUERIES = st.recursive(
    st.sampled_from(WORDS),
    lambda inner: st.builds(
        "({} {} {})".format, inner, st.sampled_from(["AND", "OR", "NOT"]), inner
    ),
    max_leaves=8,
)
TEXTS = st.sets(st.sampled_from(WORDS)).map(lambda words: Content(" ".join(words), None))


@given(QUERIES, TEXTS)
def test_a_rendered_query_means_the_same(typed, content):
    query = parse(typed)
    for rendered in (syntax.web(query), library(query)):
        assert content.fits(parse(rendered)) == content.fits(query)


@given(QUERIES, TEXTS, st.sets(st.sampled_from(WORDS)))
def test_what_a_source_is_asked_loses_nothing_that_fits(typed, content, unknown):
    query = parse(typed)
    broader = syntax.relaxed(query, lambda term: term.words not in unknown)
    if content.fits(query):
        assert content.allows(query)
        assert broader is None or content.fits(broader)
        assert content.fits(parse(gdelt.render(query)[0]))
        assert any(all(map(content.fits, one)) for one in syntax.alternatives(query, 3))
