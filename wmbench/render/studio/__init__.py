"""Pictures that look like a room, drawn with OpenGL."""
