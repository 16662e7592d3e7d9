import pytest

from arena.analysis.comparison import head_to_head
from arena.analysis.scores import paired, summarize_games


def test_intervals_on_worked_examples():
    records = [{"score": s, "fallbacks": 0, "forfeit": None} for s in (0, 8, 10, 12, 10)]
    summary = summarize_games(records)
    assert summary["solved_interval"] == pytest.approx([0.3755, 0.9638], abs=1e-4)
    assert summary["mean_reward_interval"] == pytest.approx([2.176, 13.824], abs=1e-3)
    difference = paired("x", [0, 10, 20], [1, 12, 23], 20)["x"]
    assert difference["difference_interval"] == pytest.approx([-0.484, 4.484], abs=1e-3)


def test_head_to_head_counts_only_who_was_faster():
    result = head_to_head([20, 0, 0, 0, 5, 0], [0, 1, 1, 1, 5, 0])
    assert [result[key] for key in ("faster", "tied", "slower")] == [3, 2, 1]
    # Beta(4, 2) has 13/16 of its mass above a half, and 24 games give a lead of 8 in 16.
    assert (result["chance_b_beats_a"], result["more_games"]) == (pytest.approx(13 / 16), 18)
    assert head_to_head([0] * 9, [1] * 9)["more_games"] == 0
    assert head_to_head([0, 1], [1, 0])["more_games"] is None


def test_equal_scores_do_not_claim_certainty():
    summary = summarize_games([{"score": 0, "fallbacks": 0, "forfeit": None}] * 10)
    assert summary["solved_interval"] == pytest.approx([0, 0.2775], abs=1e-4)
    assert summary["mean_reward_interval"] == pytest.approx([0, 20 * 0.2775], abs=1e-2)
