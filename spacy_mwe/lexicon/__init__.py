"""Lexicon entries and how they are matched. This package knows strings, not Docs."""
