format: 1
objects:
  blue_cube: {click: [395, 425], height: 0.0508, on: drawer}
  right_box: {box: [644, 120, 987, 348], fixed: true}
  left_box: {box: [270, 184, 644, 400]}
  drawer: {box: [250, 333, 655, 544], of: left_box, handle: [460, 553]}
  loose_tray: {box: [672, 315, 1055, 574]}
goal: {template: put_on, object: blue_cube, target: right_box}
