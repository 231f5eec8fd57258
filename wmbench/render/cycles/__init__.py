"""Pictures that look like photographs: a USD stage, path-traced by Blender's Cycles in a process of its own."""
