"""The vocabulary, its prior, the question bank and the answer table. Ships in the archive."""


class KnowledgeError(ValueError):
    """A knowledge base, or its source text, cannot be used."""
