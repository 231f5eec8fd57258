format: 1
name: open_drawer
description: Pull the drawer open by its handle.
camera: front
arms: [left]
prompts:
  short:
    - Open the {drawer}.
    - Pull the {drawer} open.
  detailed:
    - The {actor} grips the handle of the {drawer} and pulls it wide open. The camera does not move.
    - >-
      The {actor} takes the {drawer} by its handle and draws it at least halfway out of the cabinet. The camera stays
      still.
steps:
  - contact: {touching: [gripper, drawer]}
  - pull: {joint: drawer, within: [-0.25, -0.02]}
  - open: &open {joint: drawer, within: [-0.25, -0.08]}
goal: {all: [*open, {handled: drawer}], hold: 0.5}
expert:
  - {drag: drawer, part: handle, to: -0.14}
vary:
  episodes: 8
  objects:
    cabinet: {models: [cabinet], anywhere: true, yaw: [0, 3.1416]}  # its front is never turned away from the camera
    drawer: {models: [blue_drawer, white_drawer], with: cabinet}
