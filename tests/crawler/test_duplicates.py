from hashlib import sha256

from hypothesis import given
from hypothesis import strategies as st

from crawler.duplicates import fingerprint, similarity
from tests.support.stories import story

TEXT = story("habitat", 1, words=300).text


def same(first, second, same_title=False):
    return second.is_copy(set(first.marks & second.marks), first.signature, same_title)


def of(text, title="", key=None, canonical=None):
    return fingerprint(title, text, [key] if key else [], canonical)


def test_a_reprint_with_another_headline_and_a_credit_is_a_copy():
    assert same(of(TEXT, "First"), of(f"By our staff. {TEXT.upper()} Used by permission.", "Other"))


def test_another_story_in_the_same_words_is_not():
    assert not same(of(TEXT), of(story("habitat", 2, words=300).text))


def test_short_notices_are_told_apart_by_their_titles():
    notice = "Quarterly dividend 20 cents, payable April 15 to holders of record March 31."
    assert not same(of(notice, "Acme sets payout"), of(notice, "Zenith sets payout"))
    assert same(of(notice, "Acme sets payout"), of(notice, "ACME sets payout"))


def test_a_canonical_address_joins_a_short_version_but_not_another_story():
    original, canonical = of(TEXT, key="a.example/story"), "https://a.example/story"
    assert same(original, of(TEXT[: len(TEXT) // 2], key="a.example/amp", canonical=canonical))
    assert not same(original, of(story("cars", 1).text, key="a.example/car", canonical=canonical))


def test_text_without_spaces_is_compared_too():
    text = "".join(chr(0x4E00 + (n * n * 7) % 2000) for n in range(300))
    assert same(of(text), of("转载" + text))


def test_stored_fingerprints_stay_valid():
    known = of(" ".join(f"word{n}" for n in range(100)), "Title", "a.example/story")
    digest = sha256(known.signature + repr(sorted(known.marks)).encode()).hexdigest()
    assert digest[:16] == "aac328d0c50af76e"


@given(st.integers(0, 200), st.integers(0, 10**6))
def test_similarity_estimates_the_true_overlap(shift, seed):
    words = [f"w{seed}x{n}" for n in range(403)]
    first, second = of(" ".join(words[:203])), of(" ".join(words[shift : shift + 203]))
    overlap = (200 - shift) / (200 + shift)
    assert abs(similarity(first.signature, second.signature) - overlap) < 0.18
