format: 1
name: close_drawer
description: Push the drawer shut.
camera: front
arms: [left]
prompt: >-
  The {actor} pushes the {drawer} to the right until it is shut.
  The camera does not move.
steps:
  - contact: {touching: [gripper, drawer]}
  - closed: {joint: drawer, within: [-0.03, 0.01]}
goal: {all: [{joint: drawer, within: [-0.03, 0.01]}, {handled: drawer}], hold: 0.5}
expert:
  - {push: drawer, to: 0}
vary:
  episodes: 20
  objects:
    cabinet: {models: [cabinet], x: [0.8, 0.84], y: [-0.08, 0.04], yaw: [-0.12, 0.12]}
    drawer: {models: [blue_drawer, green_drawer], with: cabinet, joint: [-0.16, -0.1]}
