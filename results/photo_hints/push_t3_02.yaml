format: 1
objects:
  blue_cube: {click: [300, 399], height: 0.04}
