"""Where the data that ships in the wheel lies."""

from pathlib import Path

DATA = Path(__file__).parent / "data"
LANG = "en"
FOLDER = DATA / LANG

# The value by which a setting names the bundled file in place of a path.
BUNDLED = "bundled"
