format: 1
objects:
  blue_arch: {click: [812, 284], shape: box}
  board: {click: [600, 590], length: 0.2, fixed: true}
  green_bridge: {click: [660, 284], shape: box}
  purple_arch: {click: [505, 290], shape: box}
goal: {template: put_on, object: blue_arch, target: board}
