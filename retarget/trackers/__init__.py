"""Hand trackers, each of which is a `retarget.keypoints.Tracker`."""
