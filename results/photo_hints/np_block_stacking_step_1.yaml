format: 1
objects:
  orange_cube: {click: [792, 478], height: 0.0508}
  red_cube: {click: [610, 445]}
  green_cube: {click: [697, 323]}
  pink_cube: {click: [782, 383]}
goal: {template: put_on, object: orange_cube, target: red_cube}
