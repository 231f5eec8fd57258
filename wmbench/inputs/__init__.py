"""What a user gives: videos, joint logs, suites and plugins."""
