"""The schema. A change here needs a migration in `alembic/versions`."""

from storage.tables.base import Base
from storage.tables.documents import Document, Embedding
from storage.tables.installation import Fact, Lease, Quota
from storage.tables.topics import Health, Poll, Run, Subscription, Topic, Watermark
from storage.tables.users import Cadence, Credential, Mail, Proof, User
from storage.tables.verdicts import Candidate, Delivery, Example, Mark, Reading, Verdict

__all__ = [
    "Base",
    "Cadence",
    "Candidate",
    "Credential",
    "Delivery",
    "Document",
    "Embedding",
    "Example",
    "Fact",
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
    "Topic",
    "User",
    "Verdict",
    "Watermark",
]
