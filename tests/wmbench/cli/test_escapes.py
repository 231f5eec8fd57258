from pathlib import Path

NAME = "a\x1b]0;title\x07\x1b[2J\x9b31m\u202e"
SHOWN = r"a\x1b]0;title\x07\x1b[2J\x9b31m\u202e"


def test_control_codes_in_names_are_spelt_out(cli):
    Path("logs/pick").mkdir(parents=True)
    for name in ("pick/episode_000000.json", f"{NAME}.json"):
        Path("logs", name).write_text("broken")
    scored = cli("execute", "logs", "--suite", "demo", "--model", NAME, "--out", NAME, "--jobs", 1)
    assert f"{SHOWN} on demo" in scored.out
    assert f"Run: {SHOWN}" in scored.out
    assert f"Ignored: {SHOWN}.json" in scored.err
    for outcome in (scored, cli("report", NAME), cli("replay", NAME, "--verify"), cli("report", f"{NAME}/gone")):
        assert not set(outcome.out + outcome.err) & set("\x1b\x07\x9b\u202e")
