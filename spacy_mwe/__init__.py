"""Multi-word expressions for spaCy: find them, embed them, and tell what they mean."""

from .corpora.conllu import read_cupt, write_cupt
from .errors import MWEError
from .expression import best, make_span
from .features.index import ContextIndex
from .loading import load

__version__ = "0.1.0"
__all__ = [
    "ContextIndex",
    "MWEError",
    "__version__",
    "best",
    "load",
    "make_span",
    "read_cupt",
    "write_cupt",
]
