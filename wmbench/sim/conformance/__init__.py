"""The checks that every engine must pass. Each has an outcome that is known without any engine."""
