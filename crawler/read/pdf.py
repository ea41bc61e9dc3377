"""A PDF as a document. Call it only in a worker: PDFium is not thread-safe."""

import re
from collections.abc import Iterator
from contextlib import closing
from datetime import date
from itertools import takewhile
from statistics import median

import pypdfium2 as pdfium

from crawler import identifiers, text
from crawler.dates import written_dates
from crawler.documents import MAX_TEXT_CHARS, Document
from crawler.errors import ReadError
from crawler.read.authors import author_names

MAX_PAGES = 100
_LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
_NO_TITLE = re.compile(
    r"^(?:microsoft \w+ - |untitled|powerpoint|(?:document|slide|layout) ?\d*$|doi:|[\W\d]*$)"
    r"|^\S*[_\d]\S*$|\.(?:docx?|pdf|dvi|tex|indd|qx[dp]|rtf|odt|pptx?|e?ps)$",
    re.IGNORECASE,
)
_SECTION = re.compile(r"\d[\d.]* |(?:abstract|introduction|contents)$", re.IGNORECASE)
_HEAD_CHARS = 1500
_TITLE_SCALE = 1.25
_ARXIV_STAMP = re.compile(r"^(arXiv:\S+v\d+) \[[\w.-]+\] (.*)", re.MULTILINE)
_DOI = re.compile(r"10\.\d{4,9}/\S*[^\s.,;]")
# A citation has authors and a title before its DOI; a paper's own stands alone on its line.
_DOI_LINE = re.compile(
    rf"^(?:doi:? ?)?(?:https?://(?:dx\.)?doi\.org/)?(?<!^)({_DOI.pattern})$",
    re.IGNORECASE | re.MULTILINE,
)
_REFERENCES = re.compile(
    r"^(?:\d\.? )?(?:references|bibliography|works cited|sources)$", re.IGNORECASE | re.MULTILINE
)
_PUBLISHED = re.compile(r"(?:Published(?: online| on)?|Available online):? (\w.{7,19})")


def read_pdf(data: bytes, url: str | None = None) -> Document:
    try:
        with closing(pdfium.PdfDocument(data)) as pdf:
            pages = list(_pages(pdf))
            if not any(pages):
                raise ReadError("the PDF has no text, as in a scan; run OCR on it first")
            stated = {key: _stated(pdf, key) for key in ("Title", "Author", "Subject", "doi")}
            title = _large_print(pdf) if _NO_TITLE.search(stated["Title"]) else stated["Title"]
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise ReadError("the PDF is locked with a password; save an unlocked copy") from error
        raise ReadError("the PDF is damaged; get a new copy") from error
    first = pages[0]
    # The field often names whoever owns the word processor.
    authors = [name for name in author_names([stated["Author"]]) if name.split()[-1] in first]
    return Document(
        title=title,
        text=text.body("\n".join(pages)).removeprefix(f"{title}\n"),
        url=url,
        published=_published(first),
        authors=tuple(authors),
        identifiers=_identifiers(first, f"{stated['doi']} {stated['Subject']}"),
    )


def _pages(pdf: pdfium.PdfDocument) -> Iterator[str]:
    room = MAX_TEXT_CHARS
    for number in range(min(len(pdf), MAX_PAGES)):
        with closing(pdf[number]) as page:
            # PDFium marks a hyphen at a line's end with one of these, and joins the lines.
            content = page.get_textpage().get_text_range().replace("\ufffe", "").replace("\x02", "")
        yield text.body(content)
        if (room := room - len(content)) <= 0:
            return


def _stated(pdf: pdfium.PdfDocument, key: str) -> str:
    try:
        return text.title(pdf.get_metadata_value(key))
    except UnicodeDecodeError:
        return ""


def _large_print(pdf: pdfium.PdfDocument) -> str:
    """The first run of the largest type near the top of the first page, if it stands out."""
    page = pdf[0].get_textpage()
    head = range(min(page.count_chars(), _HEAD_CHARS))
    letters = [(chr(pdfium.raw.FPDFText_GetUnicode(page, at)), _size(page, at)) for at in head]
    sizes = [size for letter, size in letters if letter.isalpha()]
    if not sizes or (largest := max(sizes)) < _TITLE_SCALE * median(sizes):
        return ""
    start = next(at for at, (_, size) in enumerate(letters) if size == largest)
    run = takewhile(lambda one: one[0].isspace() or one[1] > 0.75 * largest, letters[start:])
    title = text.title("".join(letter for letter, _ in run))
    return "" if (" " not in title and title.isascii()) or _SECTION.match(title) else title


def _size(page: pdfium.PdfTextPage, at: int) -> float:
    """The upright height of a letter's type, which is 0 for the stamps along margins."""
    matrix = pdfium.raw.FS_MATRIX()
    pdfium.raw.FPDFText_GetMatrix(page, at, matrix)
    return float(pdfium.raw.FPDFText_GetFontSize(page, at) * abs(matrix.d))


def _published(first_page: str) -> date | None:
    """A file's creation date is often that of a scan or a download, so only print counts."""
    if stamp := _ARXIV_STAMP.search(first_page):
        return next(written_dates(stamp[2]), None)
    said = _PUBLISHED.search(first_page)
    return next(written_dates(said[1]), None) if said else None


def _identifiers(first_page: str, stated: str) -> tuple[str, ...]:
    dois = set(_DOI.findall(stated) or _DOI_LINE.findall(_REFERENCES.split(first_page)[0]))
    stamp = _ARXIV_STAMP.search(first_page)
    found = (
        identifiers.doi(*dois) if len(dois) == 1 else None,
        stamp and identifiers.arxiv(stamp[1]),
    )
    return tuple(dict.fromkeys(filter(None, found)))
