"""One static page about finished runs. It opens from a file, offline, and building it needs no GL."""
