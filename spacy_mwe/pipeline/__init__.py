"""The spaCy components. They never import one another; they meet in `doc.spans`."""
