"""Why an episode failed. A diagnosis explains a verdict, and never changes one."""
