"""The small closed classes of English words that the reader goes by."""

from __future__ import annotations


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


BE = word_set("is are was were")
HAVE = word_set("has have had")
AUXILIARIES = BE | HAVE | word_set("does do did can could would will should might may must")
ARTICLES = word_set("a an")
PREPOSITIONS = word_set(
    """in on at for with from by to of as into inside outside near under around during through
    within between over along across among onto"""
)
PEOPLE = word_set("you people we humans someone one i")
NUMBERS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty""".split()
HEDGES = word_set(
    """usually typically commonly often mainly mostly primarily generally normally also
    specifically frequently sometimes actually perhaps maybe possibly probably really likely
    widely traditionally chiefly especially then"""
)
# Any keyword is one of these.
ANYTHING = word_set("something anything thing item object entity one somebody")
