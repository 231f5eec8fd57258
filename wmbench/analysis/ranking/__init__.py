"""Setting finished runs beside each other, and beside outside scores. Results are plain data, apart from printing."""

FORMAT_VERSION = 1
DIGITS = 12  # to which scores are rounded before they are ordered, so that equal ones tie
