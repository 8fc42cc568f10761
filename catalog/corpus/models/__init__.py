from catalog.corpus.models.corpora import Chunk, Corpus, Membership, Role, validate_time_zone
from catalog.corpus.models.documents import Bulletin, Document, Import, Tombstone
from catalog.corpus.models.imports import Original, Piece, Refusal, Revision
from catalog.corpus.models.pipeline import Analysis, Change, Cursor, SetAside

__all__ = [
    "Analysis",
    "Bulletin",
    "Change",
    "Chunk",
    "Corpus",
    "Cursor",
    "Document",
    "Import",
    "Membership",
    "Original",
    "Piece",
    "Refusal",
    "Revision",
    "Role",
    "SetAside",
    "Tombstone",
    "validate_time_zone",
]
