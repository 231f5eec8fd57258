"""The command line. These modules parse and print; they import the heavy libraries only once a command runs."""
