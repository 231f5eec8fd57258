format: 1
objects:
  red_cube: {click: [243, 418], height: 0.04}
