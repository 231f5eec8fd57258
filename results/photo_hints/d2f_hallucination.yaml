format: 1
objects:
  bread: {click: [893, 474]}
  bowl: {click: [1066, 332], width: 0.13}
goal: {template: put_in, object: bread, target: bowl}
