"""The comparisons that the docs report: a paper reproduced, and our own tiers."""
