"""What the seeds of drawn episodes are set aside for, so that none is both learnt from and measured on."""

FIXED = 0  # the benchmark's own episodes
DEVELOPMENT = range(1, 100)  # the shipped extractors were trained and tuned on these
FORMER_CALIBRATIONS = (1000, 1001, 1002, 1003)  # their results were in view while the extractors were developed
FORMER_BY_SUITE = {"varied-robot": (1004, 1005)}  # the same, for one suite alone
CALIBRATION = 1006
DEMOS = 2000


def is_held_out(seed: int, suite: str) -> bool:
    return seed not in (FIXED, DEMOS, *DEVELOPMENT, *FORMER_CALIBRATIONS, *FORMER_BY_SUITE.get(suite, ()))
