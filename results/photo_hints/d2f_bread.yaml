format: 1
objects:
  bread: {click: [778, 413]}
  bowl: {click: [1083, 423], width: 0.13}
goal: {template: put_in, object: bread, target: bowl}
