format: 1
objects:
  red_cube: {click: [301, 399], height: 0.04}
