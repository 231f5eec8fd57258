"""Reserved for scene capture: photos or video to a task file and splats. It holds no code yet."""
