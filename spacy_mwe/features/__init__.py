"""From Docs to what the networks and matchers take."""
