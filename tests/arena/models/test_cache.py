from arena.models.cache import CachedModel, _database


def test_a_judgement_is_paid_for_once(tmp_path, monkeypatch):
    class TwoAtATime:
        def __init__(self):
            self.asked = []

        def choose(self, prompts, choices, seconds):
            self.asked += prompts[:2]
            return [[len(prompt) / 10, 0] for prompt in prompts[:2]]

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    _database.cache_clear()
    model, prompts = TwoAtATime(), ["a", "bb", "ccc"]
    assert CachedModel("one", model).choose(prompts, "yn", 1) == [[0.1, 0], [0.2, 0]]
    assert CachedModel("one", model).choose(prompts, "yn", 1)[2] == [0.3, 0]
    CachedModel("another", model).choose(["a"], "yn", 1)
    assert model.asked == [*prompts, "a"]
    _database.cache_clear()
