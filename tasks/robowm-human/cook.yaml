format: 1
name: cook
description: Lift the spatula and the pan, bring them together, and put both back.
aliases: [Task11_Bi_Franka_Tableware_Cook]
example: true
camera: front
arms: [left, right]
steps:
  - contact: {touching: [gripper, pan]}
goal: {lifted: pan, by: 0.05, hold: 0.5}
episodes:
  - number: 4
    prompt: One hand picks up the spatula and the other the pan. They bring the spatula into the pan, then put both back.
    objects:
      spatula: {model: spatula, at: [0.3208, -0.2203], yaw: 0.013}
      pan: {model: pan, at: [0.2793, -0.5517], yaw: 0.014}
