"""Scores against the size of the corpus and the number of contexts."""
