from datetime import UTC, datetime
from itertools import count

import pytest
from sqlalchemy import select

from crawler import urls
from crawler.documents import Document
from crawler.inputs.records import Record
from nightsift.definitions import Definition
from nightsift.documents import to_row
from nightsift.examples import add_examples
from nightsift.hits import Filters, list_hits
from nightsift.installation import open_installation
from nightsift.ratings import rate, seen_at
from nightsift.run.judge import judge
from nightsift.run.merge import merge
from nightsift.run.progress import silent
from nightsift.settings import Settings
from nightsift.topics import add_topic
from nightsift.users import add_user
from storage import examples, runs, verdicts
from storage.tables import Candidate, Delivery, Verdict
from tests.support.stories import story

NOW = datetime(2027, 1, 1, tzinfo=UTC)
DOI, ARXIV, PMID = "doi:10.1000/cats", "arxiv:2701.00001", "pmid:123"
TITLE = "Jaguars cross farmland along wooded rivers"
FULL = story("habitat", 1, words=600).text
ABSTRACT = " ".join(FULL.split()[100:180])
A, B, C = (f"https://{name}.example/page" for name in "abc")


class Desk:
    """A topic that is handed candidates already read."""

    def __init__(self, database):
        self.database, self.ranks = database, count()
        with database.write() as session:
            user = add_user(session, "ada@example.org", "UTC")
            self.topic = add_topic(session, user, Definition("cats", [], [], [], "nightly"), NOW)
            self.run_id = runs.start(session, self.topic.id, NOW).id

    def record(self, url, *identifiers, title=TITLE, text=ABSTRACT):
        document = Document(title, text, url, identifiers=identifiers)
        self._offer(url, to_row(document, NOW, topic_id=self.topic.id), identifiers)

    def page(self, url, *claims, title=TITLE, text=FULL, canonical=None):
        document = Document(title, text, url, canonical=canonical, identifiers=claims)
        self._offer(url, to_row(document, NOW, shared_key=urls.key(url)))

    def stub(self, url, title="Seen"):
        document = Document(title, "A teaser.", url)
        self._offer(url, to_row(document, NOW, topic_id=self.topic.id, unread="HTTP 503"))

    def _offer(self, url, row, identifiers=()):
        """An address that comes again is a retry."""
        with self.database.write() as session:
            found = session.scalar(select(Candidate).filter_by(url=url)) or Candidate(
                topic_id=self.topic.id,
                run_id=self.run_id,
                rank=next(self.ranks),
                key=urls.key(url),
                url=url,
            )
            found.title, found.snippet, found.identifiers = row.title, "", list(identifiers)
            found.complete, found.matched, found.verdict_id = False, True, None
            found.document = row
            session.add(found)

    def example(self, *identifiers, title=TITLE, text="", url=None):
        record = Record(Document(title, text, url, identifiers=identifiers), "library", 1)
        with self.database.write() as session:
            add_examples(session, self.topic, [record], NOW)

    def rate(self, url, relevant):
        with self.database.write() as session:
            rate(session, self.topic, seen_at(session, self.topic, url), relevant, None, NOW)

    def night(self):
        """The addresses that a digest would list."""
        merge(self.database, self.topic)
        judge(self.database, self.topic.id, lambda: None, silent)
        with self.database.write() as session:
            ids = verdicts.hit_ids(session, self.topic.id, Delivery.PENDING)
            verdicts.set_delivery(session, ids, Delivery.LISTED, NOW)
            return [verdict.document.url for verdict in verdicts.by_ids(session, ids)]

    def hits(self, **options):
        with self.database.read() as session:
            return {
                hit.url: hit.also_at
                for hit in list_hits(session, self.topic.id, Filters(**options))
            }

    def groups(self):
        with self.database.read() as session:
            return session.scalars(select(Verdict).order_by(Verdict.id)).all()

    def ratings(self):
        with self.database.read() as session:
            return [example.relevant for example in examples.of_topic(session, self.topic.id)]


@pytest.fixture
def desk(database_url, home):
    with open_installation(Settings(home=home, database_url=database_url)) as installation:
        yield Desk(installation.database)


def test_a_paper_from_arxiv_an_index_and_its_publisher_is_one_hit(desk):
    preprint, pdf = "https://arxiv.org/abs/2701.00001v1", "https://arxiv.org/pdf/2701.00001v2"
    desk.record(preprint, title="A working title", text=story("habitat", 2).text)
    assert desk.night() == [preprint]
    desk.record(A, DOI, ARXIV)
    desk.page(B, DOI)
    desk.stub(pdf)
    assert desk.night() == []
    assert desk.hits() == {preprint: [A, B, pdf]}
    desk.rate("https://doi.org/10.1000/CATS", False)
    assert desk.hits() == {}


def test_a_walled_publishers_page_is_known_by_its_address_and_title(desk):
    walled = "https://b.example/doi/full/10.1000/cats"
    desk.stub(walled, "Jaguars cross farmland along ...")
    desk.record(A, DOI)
    desk.night()
    assert desk.hits() == {A: [walled]}


@pytest.mark.parametrize("step", [1, -1])
def test_a_page_cannot_hide_another_by_naming_its_doi_or_address(desk, step):
    advert = {"title": "Cheap saloons", "text": story("cars", 1, words=600).text, "canonical": A}
    arrivals = [(lambda: desk.record(A, DOI), A), (lambda: desk.page(B, DOI, **advert), B)]
    for arrive, url in arrivals[::step]:
        arrive()
        assert desk.night() == [url]
    assert desk.hits() == {A: [], B: []}


@pytest.mark.parametrize("step", [1, -1])
def test_a_page_with_a_papers_doi_and_title_but_other_words_does_not_stand_for_it(desk, step):
    advert = story("cars", 1, words=600).text
    for arrive in [lambda: desk.record(A, DOI), lambda: desk.page(B, DOI, text=advert)][::step]:
        arrive()
        desk.night()
    assert desk.hits() == {A: [B]}


def test_a_page_that_claims_two_papers_does_not_join_them(desk):
    other = story("hunting", 1).text
    desk.record(A, DOI)
    desk.record(B, PMID, title="What jaguars eat in the wet season", text=other)
    desk.page(C, DOI, PMID, text=f"{ABSTRACT} {other}")
    assert len(desk.night()) == 2


def test_a_round_up_does_not_join_its_stories(desk):
    first, second = story("habitat", 2, words=200).text, story("hunting", 2, words=300).text
    desk.page(A, text=first)
    desk.page(B, text=f"{first} {second}")
    desk.page(C, text=second)
    assert len(desk.night()) == 2


def test_a_doubtful_variant_is_merged_if_its_title_agrees(desk):
    desk.page(A)
    desk.stub(f"{A}/amp", TITLE)
    desk.stub(f"{A}?ref=amplifiers", "Another page altogether")
    desk.night()
    assert desk.hits() == {A: [f"{A}/amp"], f"{A}?ref=amplifiers": []}


@pytest.mark.parametrize("known", [{"title": TITLE}, {"title": "scan.pdf", "text": FULL}])
def test_an_example_with_a_doi_keeps_its_paper_out_of_the_mail(desk, known):
    desk.example(DOI, **known)
    desk.record(A, DOI)
    desk.night()
    assert [group.delivery for group in desk.groups()] == [Delivery.KNOWN]


@pytest.mark.parametrize("nights", [0, 1, 2])
def test_a_record_with_both_identifiers_joins_two_groups_and_nothing_is_mailed_again(desk, nights):
    desk.record(A, ARXIV, title="Draft", text=story("habitat", 2).text)
    mailed = desk.night() if nights > 0 else []
    desk.record(B, PMID, text=FULL)
    mailed += desk.night() if nights > 1 else []
    desk.record(C, ARXIV, PMID)
    desk.record("https://pubmed.ncbi.nlm.nih.gov/123/", text="")
    assert mailed + desk.night() == [[B], [A], [A, B]][nights]
    assert desk.hits() == {B: [A, C, "https://pubmed.ncbi.nlm.nih.gov/123/"]}


def test_an_example_joins_two_groups_under_the_fullest_text(desk):
    desk.stub(A)
    desk.page(B)
    desk.night()
    desk.example(url=A, text=FULL[: len(FULL) // 2])
    assert (desk.hits(), desk.ratings()) == ({B: [A]}, [True])


def test_a_retry_replaces_its_stub_and_is_judged_again(desk):
    desk.stub(A)
    desk.night()
    desk.page(A)
    merge(desk.database, desk.topic)
    [group] = desk.groups()
    assert (group.document.text, group.stale, group.delivery) == (FULL, True, Delivery.LISTED)


def test_a_retry_joins_its_stub_to_the_group_of_its_text(desk):
    desk.stub(A)
    desk.page(B, text=FULL[: len(FULL) // 2])
    desk.night()
    desk.page(A)
    assert desk.night() == []
    assert desk.hits() == {A: [B]}


def test_a_rating_survives_a_join_and_gets_the_text(desk):
    desk.page(B)
    desk.stub(A)
    desk.night()
    desk.rate(A, False)
    desk.page(A)
    desk.night()
    [group] = desk.groups()
    assert (group.document.text, group.relevant, desk.ratings()) == (FULL, False, [False])


def test_two_rated_groups_stay_apart(desk):
    desk.page(B)
    desk.stub(A)
    desk.night()
    desk.rate(B, True)
    desk.rate(A, False)
    desk.page(A)
    desk.night()
    assert (desk.hits(), desk.hits(rejected=True)) == ({B: []}, {A: []})
    assert desk.ratings() == [True, False]


def test_a_listed_hit_that_proves_to_be_an_example_stays_in_the_collection(desk):
    desk.stub(A)
    assert desk.night() == [A]
    desk.example(text=FULL)
    desk.page(A)
    assert desk.night() == []
    assert (list(desk.hits()), desk.ratings(), len(desk.groups())) == ([A], [True], 1)


def test_a_wrapped_or_amp_result_is_the_page_already_seen(cli, web, add_topic, hits):
    add_topic()
    url = web.page("/jaguars-return-to-the-wetlands", story("habitat", 1))
    web.index(f"https://www.google.com/url?url={url}")
    web.index(f"{url}/amp/")
    assert cli("run", "--json").ok().lines[0]["found"] == 1
    assert list(hits()) == [url]
