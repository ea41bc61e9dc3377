import json
from html import escape

from hypothesis import given
from hypothesis import strategies as st

from crawler import text
from crawler.read.page import read_html

MARKUP = [
    "<p>", "</p>", "<a href='", "'>", "</a>", "<nav>", "<table>", "<h1>", "<title>", "<!--", "&#0;",
    "&#27;", "<frameset>", "<svg>", "<script>", "<base href='", "<html lang>", "<time datetime>",
    "<meta name=author content='", "<link rel=canonical href>", "1/2/2026", "By ", "<div class>",
]  # fmt: skip
FURNITURE = [
    "<nav>{}</nav>", "<footer>{}</footer>", "<div class=shareBar>{}</div>", "<p hidden>{}</p>",
    "<script>{}</script>", "<!-- {} -->",
]  # fmt: skip
KEYS = ["@type", "@id", "@graph", "author", "name", "datePublished", "identifier", "mainEntity"]

soups = st.lists(st.sampled_from(MARKUP) | st.text(st.characters(), max_size=8)).map("".join)
words = st.sampled_from(["harbour", "Pegel", "прилив", "潮汐潮汐潮", "a<b&c", "“quoted”"])
paragraphs = st.lists(
    st.lists(words, min_size=15, max_size=30).map(" ".join), min_size=2, max_size=6, unique=True
)
values = st.recursive(
    st.none() | st.integers() | st.text(max_size=5) | st.just("ScholarlyArticle"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=10,
)


@given(soups)
def test_any_markup_gives_text_that_is_safe_to_store_and_print(soup):
    page = read_html(soup, "https://a.example/a")
    lines = "".join([page.title, page.emphasis, *page.authors, *page.links])
    assert not set("\0\x1b\r") & set(lines + page.text)
    assert "\n" not in lines
    assert page.text.encode().decode() == page.text


@given(paragraphs, st.lists(st.sampled_from(FURNITURE), max_size=5), st.integers(0, 40))
def test_furniture_and_wrappers_change_nothing(prose, furniture, depth):
    around = "".join(part.format("Follow us for more stories like this") for part in furniture)
    body = around.join(f"<p>{escape(paragraph)}</p>" for paragraph in prose)
    html = f"{around}{'<div>' * depth}{body}{'</div>' * depth}{around}"
    assert read_html(html).text.splitlines() == prose


@given(st.dictionaries(st.sampled_from(KEYS), values))
def test_linked_data_of_any_shape_leaves_the_text_alone(fields):
    data = json.dumps({"@type": "ScholarlyArticle", **fields}).replace("<", r"\u003c")
    assert read_html(f'<script type="application/ld+json">{data}</script><p>Tide').text == "Tide"


@given(st.text())
def test_a_snippet_loses_its_markup_and_nothing_else(said):
    snippet = f'<b title="a>b">{escape(said)}</b><!-- note --><script>a<b</script>'
    assert text.without_markup(snippet) == said
