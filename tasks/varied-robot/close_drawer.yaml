format: 1
name: close_drawer
description: Push the drawer shut.
camera: front
arms: [left]
prompts:
  short:
    - Close the {drawer}.
    - Push the {drawer} shut.
  detailed:
    - The {actor} pushes the {drawer} into the cabinet until it is shut. The camera does not move.
    - The {actor} reaches the front of the open {drawer} and slides it all the way in. The camera stays still.
steps:
  - contact: {touching: [gripper, drawer]}
  - closed: {joint: drawer, within: [-0.03, 0.01]}
goal: {all: [{joint: drawer, within: [-0.03, 0.01]}, {handled: drawer}], hold: 0.5}
expert:
  - {push: drawer, to: 0}
vary:
  episodes: 8
  objects:
    cabinet: {models: [cabinet], anywhere: true, yaw: [0, 3.1416]}  # its front is never turned away from the camera
    drawer: {models: [blue_drawer, white_drawer], with: cabinet, joint: [-0.16, -0.09]}
