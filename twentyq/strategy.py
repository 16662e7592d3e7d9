"""What a strategy of your own imports (docs/api.md). It ships with the strategy."""

from agents.answerer import KnowledgeAnswerer
from agents.counsel import Counsel
from agents.guesser import Move
from agents.guesser.bayesian import BeliefGuesser
from agents.model import LanguageModel, Writing
from agents.rules import AnswererView, GuesserView, Round
from agents.settings import Settings
from keywords.base import KnowledgeBase, load_knowledge

__all__ = [
    "AnswererView",
    "BeliefGuesser",
    "Counsel",
    "GuesserView",
    "KnowledgeAnswerer",
    "KnowledgeBase",
    "LanguageModel",
    "Move",
    "Round",
    "Settings",
    "Writing",
    "load_knowledge",
]
