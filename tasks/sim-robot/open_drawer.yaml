format: 1
name: open_drawer
description: Pull the drawer further open.
camera: front
arms: [left]
prompt: >-
  The {actor} grips the front of the {drawer} and pulls it wide open, to the left.
  The camera does not move.
steps:
  - contact: {touching: [gripper, drawer]}
  - pull: {moved: drawer, along: [-1, 0, 0], by: 0.02}
  - open: {moved: drawer, along: [-1, 0, 0], by: 0.08}
goal: {all: [{moved: drawer, along: [-1, 0, 0], by: 0.08}, {handled: drawer}], hold: 0.5}
expert:
  - {drag: drawer, to: -0.215}
vary:
  episodes: 20
  objects:
    cabinet: {models: [cabinet], x: [0.8, 0.84], y: [-0.08, 0.04], yaw: [-0.12, 0.12]}
    drawer: {models: [blue_drawer, green_drawer], with: cabinet, joint: [-0.095, -0.08]}
