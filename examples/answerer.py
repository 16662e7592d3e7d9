"""twentyq eval --answers --model none --set answerer=examples/answerer.py"""

from twentyq.strategy import AnswererView, Counsel, KnowledgeAnswerer


class Answerer(KnowledgeAnswerer):
    """Says yes a little more readily."""

    def answer(self, view: AnswererView, counsel: Counsel | None = None) -> bool:
        return self.chance_of_yes(view, counsel) > 0.4
