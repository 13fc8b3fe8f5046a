"""Everything that builds the bundled data. Nothing here is needed to annotate text."""
