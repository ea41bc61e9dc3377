"""The languages that a topic can name, and what sources call them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    code: str
    """ISO 639-1."""
    name: str
    library_code: str
    """ISO 639-2/B, as MEDLINE has it."""
    country: str
    """Where most of its news comes from."""


_TABLE = """
    ar Arabic ara SA      bg Bulgarian bul BG   bn Bengali ben IN     ca Catalan cat ES
    cs Czech cze CZ       da Danish dan DK      de German ger DE      el Greek gre GR
    en English eng US     es Spanish spa ES     et Estonian est EE    fa Persian per IR
    fi Finnish fin FI     fr French fre FR      he Hebrew heb IL      hi Hindi hin IN
    hr Croatian hrv HR    hu Hungarian hun HU   id Indonesian ind ID  is Icelandic ice IS
    it Italian ita IT     ja Japanese jpn JP    ko Korean kor KR      lt Lithuanian lit LT
    lv Latvian lav LV     ms Malay may MY       nl Dutch dut NL       no Norwegian nor NO
    pl Polish pol PL      pt Portuguese por BR  ro Romanian rum RO    ru Russian rus RU
    sk Slovak slo SK      sl Slovenian slv SI   sr Serbian srp RS     sv Swedish swe SE
    sw Swahili swa KE     ta Tamil tam IN       th Thai tha TH        tr Turkish tur TR
    uk Ukrainian ukr UA   ur Urdu urd PK        vi Vietnamese vie VN  zh Chinese chi CN
""".split()  # noqa: SIM905 - a table reads better than a list
LANGUAGES = {_TABLE[at]: Language(*_TABLE[at : at + 4]) for at in range(0, len(_TABLE), 4)}


def find_language(typed: str) -> Language | None:
    """By its code or English name, in any case. Of `pt-BR`, the country is dropped."""
    wanted = typed.strip().lower().replace("_", "-").partition("-")[0]
    named = (one for one in LANGUAGES.values() if wanted in (one.name.lower(), one.library_code))
    return LANGUAGES.get(wanted) or next(named, None)
