"""The run folder and its episodes' folders: writing them, and opening them again."""
