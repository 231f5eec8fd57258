"""Working with runs: sweeps, rankings, the report, replays and timings."""
