format: 1
objects:
  carrot: {click: [[273, 266], [317, 266]]}
  pink_plate: {click: [451, 309]}
  blue_buzzer: {click: [[326, 343], [326, 388]], width: 0.088}
  green_buzzer: {click: [[612, 375], [612, 422]]}
  red_buzzer: {click: [[711, 293], [703, 330]]}
  brick: {click: [510, 215]}
goal: {template: put_on, object: carrot, target: pink_plate}
