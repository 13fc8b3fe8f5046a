"""The file formats of text with marked expressions."""
