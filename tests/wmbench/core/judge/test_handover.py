import numpy as np
import pytest

from wmbench.core.judge.handover import HandedOver, is_passed
from wmbench.explain.diagnosis.diagnose import diagnose
from wmbench.synthetic.experts.execution import perform, solve
from wmbench.synthetic.experts.script import Script


@pytest.mark.parametrize(
    ("story", "passed"),  # Left, Right, Both or No hand holds it; in lower case, it touches the table
    [
        ("nlLBR", True),
        ("nrRBL", True),
        ("nlLL", False),
        ("nlLB", False),
        ("nlLBL", False),
        ("nlLlnrR", False),
        ("nlLBbBR", False),
        ("nlLNR", False),
        ("nlbBR", False),
        ("nlLBRN", False),
        ("nlLBRr", False),
    ],
)
def test_only_a_pass_in_the_air_counts(story, passed):
    held = np.array([[now in "lb", now in "rb"] for now in story.lower()])
    assert is_passed(held, np.array([now.isupper() for now in story]))[-1] == passed


def test_the_expert_hands_it_over_and_fails_if_the_first_hand_keeps_hold(varied_episode):
    shown = solve(episode := varied_episode("hand_over"))
    assert shown.verdict.success and None not in shown.verdict.steps.values()
    plan = tuple(
        Script(one.through("open").moves[:-1]) if "open" in one.names else one.through("close") for one in shown.plan
    )
    kept = perform(episode, plan)
    assert kept.verdict.steps["meet"] is not None and not kept.verdict.success
    assert (
        "both hands still hold it" in diagnose(kept.rollout, kept.actions, episode.task, kept.verdict).failure.message
    )


def test_it_needs_two_arms(demo_suite):
    with pytest.raises(ValueError, match="two `arms`"):
        HandedOver(handed_over="item").check(demo_suite.episode("pick", 0).scene)
