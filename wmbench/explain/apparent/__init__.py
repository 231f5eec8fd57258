"""What a video claims: where its objects go, and whether the task looks done. None of it decides a verdict."""
