format: 1
objects:
  green_bridge: {click: [660, 284], shape: box}
  board: {click: [600, 590], length: 0.2, fixed: true}
  purple_arch: {click: [505, 290], shape: box}
goal: {template: put_on, object: green_bridge, target: board}
