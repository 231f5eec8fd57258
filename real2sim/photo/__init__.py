"""A suite from one photo: its camera, its marked objects as simple shapes, and a goal."""
