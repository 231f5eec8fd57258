format: 1
name: lift_box
description: Lift the box with both hands, and put it back.
aliases: [Task12_Bi_Franka_Tableware_Big_Box]
example: true
camera: front
arms: [left, right]
steps:
  - grasp: {grasped: box, arms: 2}
  - lift: &lift {all: [{lifted: box, by: 0.05}, {grasped: box, arms: 2}, {upright: box, within: 0.3}], hold: 0.1}
  - put_back: &back {all: [{stayed: box, within: 0.05}, {touching: [box, table]}, {upright: box, within: 0.1}]}
goal: {all: [{ever: *lift}, *back, {released: box}], hold: 0.5}
reference: {all: [{ever: {lifted: box, by: 0.08}}, {stayed: box, within: 0.05}]}
expert:
  - grasp: box
  - lift: box
  - put_back: box
episodes:
  - number: 2
    prompt: Two hands grasp the sides of the black box, lift it, and put it back on the table.
    objects:
      box: {model: tray, at: [0.3786, -0.3585], yaw: 0.019}
