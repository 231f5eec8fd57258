format: 1
objects:
  red_cube: {click: [309, 406], height: 0.04}
