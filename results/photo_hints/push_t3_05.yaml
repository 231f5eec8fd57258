format: 1
objects:
  blue_cube: {click: [301, 399], height: 0.04}
