"""Physics engines: `Actions` in, `Rollout` out."""
