format: 1
objects:
  peg: {click: [[259, 425], [304, 403]], length: 0.179}
  block: {click: [376, 281], fixed: true}
