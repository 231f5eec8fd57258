"""Objects from files: meshes and MJCF bodies, as convex solids with a look."""
