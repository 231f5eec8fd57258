"""The page on which a photo is marked, served on loopback or saved as one file."""
