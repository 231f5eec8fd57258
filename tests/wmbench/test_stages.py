import itertools

from wmbench import stages


def test_time_is_charged_to_the_innermost_stage(monkeypatch):
    monkeypatch.setattr(stages.time, "perf_counter", itertools.count().__next__)
    with stages.timed() as seconds, stages.stage("outer"):
        assert list(stages.staged("inner", iter("ab"))) == ["a", "b"]
    assert seconds == {"other": 2, "outer": 4, "inner": 3}
