import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler import identifiers


@pytest.mark.parametrize(
    ("url", "named"),
    [
        ("https://arxiv.org/abs/2701.00001", "arxiv:2701.00001"),
        ("http://export.arxiv.org/abs/2701.00001v3?context=cs", "arxiv:2701.00001"),
        ("https://arxiv.org/pdf/2701.00001v2.pdf", "arxiv:2701.00001"),
        ("https://arxiv.org/html/2701.00001v1/", "arxiv:2701.00001"),
        ("https://arxiv.org/abs/hep-th/9901001v1", "arxiv:hep-th/9901001"),
        ("https://doi.org/10.48550/arXiv.2701.00001", "arxiv:2701.00001"),
        ("https://dx.doi.org/10.1000%2FAbC", "doi:10.1000/abc"),
        ("https://pubmed.ncbi.nlm.nih.gov/123/?from=rss", "pmid:123"),
        ("https://www.ncbi.nlm.nih.gov/pubmed/123", "pmid:123"),
        ("https://europepmc.org/article/MED/123", "pmid:123"),
        ("https://arxiv.org/list/cs.AI/recent", None),
        ("https://arxiv.org.example.net/abs/2701.00001", None),
        ("https://example.net/doi.org/10.1000/abc", None),
        ("https://example.net/123", None),
    ],
)
def test_only_a_registrys_address_names_a_paper(url, named):
    assert identifiers.at_registry(url) == named


@pytest.mark.parametrize(
    "path",
    ["doi/full/10.1000/A.12?x=1", "article/10.1000%2Fa.12/pdf", "content/10.1000/a.12v2.full.pdf"],
)
def test_a_publishers_address_spells_out_a_doi(path):
    assert identifiers.in_path(f"https://example.org/{path}") == "doi:10.1000/a.12"


@pytest.mark.parametrize("value", [None, "", "n/a", 0, ["10.1000/a"], "10.1000/a b", "10.1000/%00"])
def test_other_values_name_nothing(value):
    assert identifiers.doi(value) is identifiers.arxiv(value) is identifiers.pmid(value) is None


@given(
    st.from_regex(r"doi:10\.[0-9]{4}/[a-z0-9()<>;:#?./-]{1,30}", fullmatch=True)
    | st.from_regex(r"arxiv:[0-9]{4}\.[0-9]{5}|pmid:[1-9][0-9]{0,7}", fullmatch=True)
)
def test_an_identifiers_address_names_it(identifier):
    assert identifiers.at_registry(identifiers.address(identifier)) == identifier
