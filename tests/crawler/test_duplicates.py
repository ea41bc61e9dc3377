from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.duplicates import Names, fingerprint
from tests.support.stories import story

TEXT = story("habitat", 1, words=300).text
OTHER = story("cars", 1, words=300).text
TITLE = "Jaguars cross farmland along wooded rivers"
NOTE = (
    "{} Corp said its board declared a quarterly dividend of {} cents a share, payable in April to "
    "holders of record at the end of March. The company added that it expects to keep up the "
    "payout for the rest of the year, provided that demand for its products does not weaken."
)
PAPER = {"claimed_papers": ["doi:10.1000/a"]}
PAGE = {"claimed_pages": ["a.example/story"]}


def of(text, title="", **names):
    return fingerprint(title, text, Names(**names))


def same(one, other):
    shared = set(one.marks & other.marks)
    if shared.intersection(one.identities):
        return True
    answer = one.resembles(shared, other.wording.signature)
    assert other.resembles(shared, one.wording.signature) == answer
    return answer


def start(text, words):
    return " ".join(text.split()[:words])


@given(st.integers(0, 10**6), st.integers(120, 300), st.integers(0, 40), st.integers(0, 40))
def test_a_copy_may_be_cut_and_get_a_headline_a_lead_and_a_credit(number, kept, lead, credit):
    text = story("habitat", number, words=300).text
    furniture = start(OTHER, lead), start(story("football", 1).text, credit)
    assert same(of(text, "First"), of(f" {start(text, kept).upper()} ".join(furniture), "Other"))


@given(st.integers(2, 10**6))
def test_another_story_in_the_same_words_is_no_copy(number):
    assert not same(of(TEXT), of(story("habitat", number, words=300).text))


def test_a_copy_may_be_edited():
    edited = ("percent" if at % 30 == 9 else word for at, word in enumerate(TEXT.split()))
    assert same(of(TEXT), of(" ".join(edited)))


@pytest.mark.parametrize(("company", "cents"), [("Acme", 25), ("Acme", "six"), ("Zenith", 20)])
def test_a_template_with_another_figure_or_subject_is_another_story(company, cents):
    note = of(NOTE.format("Acme", 20), "Acme sets payout")
    assert not same(note, of(NOTE.format(company, cents), f"{company} sets payout"))
    assert same(note, of("LONDON - " + NOTE.format("Acme", 20), "A dividend from Acme"))


def test_short_notices_are_told_apart_by_their_titles():
    notice = "Quarterly dividend 20 cents, payable April 15 to holders of record March 31."
    assert not same(of(notice, "Acme sets payout"), of(notice, "Zenith sets payout"))
    assert same(of(notice, "Acme sets payout"), of(notice, "ACME sets payout"))


def test_papers_without_abstracts_are_not_one_for_sharing_a_notice():
    one, other = (
        of("No abstract is available for this item.", "Issue information", **names)
        for names in ({"known": [doi], "claimed_papers": [doi]} for doi in ("doi:1/a", "doi:1/b"))
    )
    assert not same(one, other)


def test_long_boilerplate_does_not_make_two_announcements_one():
    one, other = (f"{story('cars', number, words=130).text} {TEXT}" for number in (1, 2))
    assert not same(of(one), of(other))


def test_a_reply_is_no_copy_of_the_post_that_it_quotes():
    assert not same(of(TEXT, "Tracks"), of(f"Ada wrote: {TEXT} Those are a puma's.", "Re: Tracks"))
    quoted = "> " + TEXT.replace(". ", ".\n> ")
    assert not same(of(TEXT, "Tracks"), of(f"{quoted}\nThose are a puma's.", "Pumas"))


def test_text_without_spaces_is_compared_too():
    text = "".join(chr(0x4E00 + (n * n * 7) % 2000) for n in range(300))
    assert same(of(text), of("转载" + text))


@pytest.mark.parametrize(
    ("title", "text", "confirmed"),
    [
        pytest.param(f"{TITLE} - Journal of Cats", OTHER, True, id="title"),
        pytest.param("paper.pdf", f"Volume 3\n{TITLE}\n{OTHER}", True, id="title in the text"),
        pytest.param("Final", f"{start(OTHER, 150)} {TEXT}", True, id="abstract in the text"),
        pytest.param("Cheap saloons for sale today", OTHER, False, id="nothing"),
        pytest.param("", "", False, id="blank"),
    ],
)
def test_a_claim_to_be_a_paper_needs_its_title_or_its_words(title, text, confirmed):
    assert same(of(start(TEXT, 60), TITLE, **PAPER), of(text, title, **PAPER)) == confirmed


def test_a_canonical_address_joins_a_teaser_but_not_another_story_of_the_same_title():
    original = of(TEXT, "The Daily Cat", **PAGE)
    assert same(original, of(start(TEXT, 40), **PAGE))
    assert same(original, of("", "The Daily Cat", **PAGE))
    assert not same(original, of(OTHER, "The Daily Cat", **PAGE))
    assert not same(of(NOTE.format("Acme", 20), **PAGE), of(NOTE.format("Acme", 25), **PAGE))


@given(st.text(), st.text(), st.text())
def test_any_texts_can_be_compared(title, text, other):
    assert same(of(text, title), of(text, title))
    same(of(text, title, **PAPER), of(other, **PAPER))


def test_stored_fingerprints_stay_valid():
    known = of(" ".join(f"word{n} {n}" for n in range(50)), "Title", known=["a"], **PAPER, **PAGE)
    digest = sha256(known.wording.signature + repr(sorted(known.marks)).encode()).hexdigest()
    assert digest[:16] == "7eaba35f809e17eb"


@pytest.mark.parametrize("words", [("C++", "C#"), ("C", "C++"), ("𝗯𝗼𝗹𝗱", "𝗯𝗮𝗹𝗱"), ("𞤀𞤁", "𞤂𞤃")])
def test_short_texts_that_differ_in_one_word_are_two(words):
    one, other = (of(f"We seek a senior {word} developer for our team in town.") for word in words)
    assert not same(one, other)


def test_no_two_of_many_numbered_notes_are_one():
    notes = [of(f"The weekly report of the harbour office, number {n}") for n in range(2000)]
    assert len({note.identities for note in notes}) == len(notes)
