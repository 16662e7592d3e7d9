"""The knowledge base as the agent reads it, from arrays that knowledge/ builds. This one ships."""


class KnowledgeError(ValueError):
    """A knowledge base, or its source text, cannot be used."""
