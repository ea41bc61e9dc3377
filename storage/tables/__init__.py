"""The schema. A change here needs a migration in `alembic/versions`."""

from storage.tables.base import Base
from storage.tables.candidates import Candidate, Find
from storage.tables.documents import Document, Embedding
from storage.tables.examples import Example
from storage.tables.installation import Fact, Lease, Quota, Turn
from storage.tables.readings import Reading, Watch
from storage.tables.topics import (
    Advice,
    Health,
    Poll,
    Run,
    Subscription,
    Suggestion,
    Topic,
    Watermark,
)
from storage.tables.users import Cadence, Credential, Mail, Proof, User
from storage.tables.verdicts import Delivery, Mark, Verdict

__all__ = [
    "Advice",
    "Base",
    "Cadence",
    "Candidate",
    "Credential",
    "Delivery",
    "Document",
    "Embedding",
    "Example",
    "Fact",
    "Find",
    "Health",
    "Lease",
    "Mail",
    "Mark",
    "Poll",
    "Proof",
    "Quota",
    "Reading",
    "Run",
    "Subscription",
    "Suggestion",
    "Topic",
    "Turn",
    "User",
    "Verdict",
    "Watch",
    "Watermark",
]
