format: 1
name: close_drawer
description: Push the drawer shut.
camera: first
steps:
  - contact: {touching: [gripper, drawer]}
  - closed: {joint: drawer, within: [-0.05, 0.01]}
goal: {all: [{joint: drawer, within: [-0.05, 0.01]}, {handled: drawer}], hold: 0.5}
reference: {joint: drawer, within: [-0.05, 0.01]}
expert:
  - {push: drawer, to: 0}
objects:
  cabinet: {model: cabinet, at: [0.803, 0.092]}
episodes:
  - number: 0
    first_frame: wm_inputs/close_drawer/episode_000000.png
    prompt_file: wm_inputs/close_drawer/episode_000000.txt
    joints: [-0.0135, -0.1896, 0.0472, -2.0876, 0.0068, 1.8884, 0.8085]
    objects:
      drawer: {model: tray, at: [0.803, 0.092], joint: -0.08}
  - number: 1
    first_frame: wm_inputs/close_drawer/episode_000001.png
    prompt_file: wm_inputs/close_drawer/episode_000001.txt
    joints: [-0.021, -0.257, -0.0001, -2.1573, 0.0006, 1.8806, 0.7736]
    objects:
      drawer: {model: tray, at: [0.803, 0.092], joint: -0.16}
  - number: 2
    first_frame: wm_inputs/close_drawer/episode_000002.png
    prompt_file: wm_inputs/close_drawer/episode_000002.txt
    joints: [-0.0218, -0.283, -0.0066, -2.1829, -0.0008, 1.8805, 0.7686]
    objects:
      drawer: {model: tray, at: [0.803, 0.092], joint: -0.2}
