"""The one spelling under which a word is looked up, in vectors and in lexicons."""

import unicodedata

HYPHENS = ("-", "\u2010", "\u2011")

_PLAIN_MARKS = str.maketrans(
    {
        "\u2018": "'",
        "\u2019": "'",
        "\u02bc": "'",
        "\u201c": '"',
        "\u201d": '"',
        "\u2010": "-",
        "\u00ad": None,
        "\u200b": None,
        "\ufeff": None,
    }
)


def plain(text: str) -> str:
    """`text` with composed accents, straight quotes and no invisible marks."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS)


def fold(text: str) -> str:
    """The plain, lower-case spelling."""
    return plain(text).lower()
