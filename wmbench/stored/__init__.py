"""The files of an episode's folder from which it is explained, shown and executed again."""
