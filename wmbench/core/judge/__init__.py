"""From a `Rollout` to a `Verdict`."""
