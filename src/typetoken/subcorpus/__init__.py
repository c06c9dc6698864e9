"""Models of parts of the corpus: samples, resamples and groups."""
