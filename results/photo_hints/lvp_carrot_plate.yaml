format: 1
objects:
  carrot: {click: [[290, 149], [227, 138]]}
  blue_plate: {click: [490, 361], width: 0.093}
  pink_cup: {click: [552, 244]}
  blue_cup: {click: [565, 93]}
  apple: {click: [363, 74]}
  tomato: {click: [480, 120]}
goal: {template: put_on, object: carrot, target: blue_plate}
