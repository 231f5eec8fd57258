format: 1
objects:
  red_cube: {click: [307, 405], height: 0.04}
