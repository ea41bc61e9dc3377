"""The full-text index, which each database spells its own way."""

from alembic import op

revision = "0002"
down_revision = "0001"

_WORDS = "coalesce({0}spaced, {0}title || ' ' || {0}text)"
_ADD = f"INSERT INTO full_text (rowid, words) VALUES (new.id, {_WORDS.format('new.')});"
_REMOVE = (
    "INSERT INTO full_text (full_text, rowid, words) "
    f"VALUES ('delete', old.id, {_WORDS.format('old.')});"
)
_SQLITE = [
    "CREATE VIRTUAL TABLE full_text USING fts5 "
    "(words, content='', columnsize=0, tokenize='porter unicode61 remove_diacritics 2')",
    f"CREATE TRIGGER full_text_insert AFTER INSERT ON documents BEGIN {_ADD} END",
    f"CREATE TRIGGER full_text_delete AFTER DELETE ON documents BEGIN {_REMOVE} END",
    "CREATE TRIGGER full_text_update AFTER UPDATE OF title, text, spaced ON documents "
    f"BEGIN {_REMOVE} {_ADD} END",
]
_POSTGRESQL = [
    # The built-in configurations drop stop words, and with them WHO and IT.
    "CREATE TEXT SEARCH DICTIONARY stems (TEMPLATE = snowball, LANGUAGE = english)",
    "CREATE TEXT SEARCH CONFIGURATION stems (COPY = simple)",
    "ALTER TEXT SEARCH CONFIGURATION stems ALTER MAPPING FOR asciiword WITH stems",
    # Without punctuation, its parser sees no addresses, paths or signed numbers.
    "ALTER TABLE documents ADD COLUMN full_text tsvector GENERATED ALWAYS AS (to_tsvector('stems', "
    f"regexp_replace(left({_WORDS.format('')}, 100000), '[[\\:punct\\:]]+', ' ', 'g'))) STORED",
    "CREATE INDEX full_text ON documents USING gin (full_text)",
]


def upgrade() -> None:
    for statement in _SQLITE if op.get_bind().dialect.name == "sqlite" else _POSTGRESQL:
        op.execute(statement)
