format: 1
objects:
  yellow_cube: {click: [528, 337]}
  cup: {click: [744, 415]}
  blue_cube: {click: [721, 308], height: 0.0508}
  blue_plate: {click: [588, 450]}
  red_plate: {click: [465, 445]}
  red_cube: {click: [402, 432]}
goal: {template: put_in, object: yellow_cube, target: cup}
