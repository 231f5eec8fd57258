"""The camera and the table of one photo, and how sure they are."""
