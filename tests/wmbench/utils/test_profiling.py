import itertools

from wmbench.utils import profiling


def test_time_is_charged_to_the_innermost_stage(monkeypatch):
    monkeypatch.setattr(profiling.time, "perf_counter", itertools.count().__next__)
    with profiling.timed() as seconds, profiling.stage("outer"):
        assert list(profiling.staged("inner", iter("ab"))) == ["a", "b"]
    assert seconds == {"other": 2, "outer": 4, "inner": 3}
