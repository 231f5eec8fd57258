"""The default engine, MuJoCo."""
