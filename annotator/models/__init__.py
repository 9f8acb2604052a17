"""What the site stores."""

from annotator.models.access_log import AccessEntry
from annotator.models.agreement import AgreementCounts
from annotator.models.annotations import Annotation, Kind
from annotator.models.chat import ChatChoice, ChatKey, ChatRequest, ChatServer
from annotator.models.documents import Document
from annotator.models.edits import Edit
from annotator.models.jobs import Job
from annotator.models.learning import ModelFile, Proposal, ProposalClaim, ProposedOrder, Split, TrainedModel
from annotator.models.people import Identity, Link, Token, User
from annotator.models.projects import Membership, Project, Proposals, Protocol, QueueOrder, Role
from annotator.models.scoring import PracticeDocument, ScoreCounts
from annotator.models.site import FormSubmission, SharedSecret, SignInAttempt
from annotator.models.stored_files import Chunk, StoredFiles

__all__ = [
    "AccessEntry",
    "AgreementCounts",
    "Annotation",
    "ChatChoice",
    "ChatKey",
    "ChatRequest",
    "ChatServer",
    "Chunk",
    "Document",
    "Edit",
    "FormSubmission",
    "Identity",
    "Job",
    "Kind",
    "Link",
    "Membership",
    "ModelFile",
    "PracticeDocument",
    "Project",
    "Proposal",
    "ProposalClaim",
    "Proposals",
    "ProposedOrder",
    "Protocol",
    "QueueOrder",
    "Role",
    "ScoreCounts",
    "SharedSecret",
    "SignInAttempt",
    "Split",
    "StoredFiles",
    "Token",
    "TrainedModel",
    "User",
]
