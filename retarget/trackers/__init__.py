"""Finding hands in videos. Every tracker gives `Keypoints`."""
