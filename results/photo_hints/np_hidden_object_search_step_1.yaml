format: 1
objects:
  right_box: {click: [810, 165], length: 0.302}
  drawer: {click: [725, 290], of: right_box, handle: [826, 312]}
  left_box: {click: [435, 175]}
goal: {template: open, object: drawer}
