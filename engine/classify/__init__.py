"""Filing: from labelled documents to a model that puts new ones into a tree of categories."""
