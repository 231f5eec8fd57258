format: 1
name: lift_box
description: Lift the box with both hands, and put it back.
aliases: [Task12_Bi_Franka_Tableware_Big_Box]
example: true
camera: front
arms: [left, right]
steps:
  - contact: {touching: [gripper, box]}
goal: {lifted: box, by: 0.05, hold: 0.5}
episodes:
  - number: 2
    prompt: Two hands grasp the sides of the black box, lift it, and put it back on the table.
    objects:
      box: {model: tray, at: [0.3786, -0.3585], yaw: 0.019}
