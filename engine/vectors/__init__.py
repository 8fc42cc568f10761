"""From tokens to sparse vectors: counts, vocabulary, weighting."""
