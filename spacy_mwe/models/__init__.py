"""Networks and tables. This package knows arrays and strings, not Docs."""
