"""The training configs. They install as `spacy_mwe.configs`."""

from pathlib import Path

FOLDER = Path(__file__).parent
