format: 1
objects:
  red_cube: {click: [616, 323], height: 0.0508}
  red_plate: {click: [423, 437]}
  yellow_cube: {click: [534, 333]}
  blue_cube: {click: [721, 308]}
  blue_plate: {click: [588, 450]}
  cup: {click: [744, 415]}
goal: {template: put_on, object: red_cube, target: red_plate}
