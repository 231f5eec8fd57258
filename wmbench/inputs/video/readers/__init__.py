"""One reader for each kind of video that a model may write."""
