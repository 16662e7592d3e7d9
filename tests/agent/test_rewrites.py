import pytest

from agents.spelling import grammar, phrases, tokens
from agents.spelling.rewrite import rewritten

IN_ORDER = [*grammar.REWRITES, tokens.END_OF_ALPHABET, *phrases.REWRITES]


@pytest.mark.parametrize("rule", IN_ORDER, ids=lambda rule: rule.example)
def test_a_rule_does_what_its_example_says(rule):
    before, after = rule.example.split(" => ")
    assert " ".join(rule(before).split()) == after != before
    reached = rewritten(before, IN_ORDER[: IN_ORDER.index(rule)])
    assert rule(reached) != reached, "an earlier rule leaves this one nothing to do"
