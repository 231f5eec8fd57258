format: 1
objects:
  red_cube: {click: [291, 422], height: 0.04}
  blue_cube: {click: [284, 398]}
  green_cube: {click: [243, 363]}
