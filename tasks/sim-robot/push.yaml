format: 1
name: push
description: Slide the box to the right.
camera: front
arms: [left]
prompt: >-
  The {actor} pushes the {item} at least ten centimetres to the right, along the table.
  The camera does not move.
steps:
  - contact: {touching: [gripper, item]}
  - move: &moved {moved: item, along: [1, 0, 0], by: 0.05}
goal:
  all:
    - *moved
    - {upright: item, within: 0.3}
    - touching: [item, table]
    - not: {ever: {lifted: item, by: 0.03, hold: 0.3}}  # carrying is another task
    - handled: item
  hold: 0.5
expert:
  - {push: item, by: [0.12, 0]}
vary:
  episodes: 20
  objects:
    item: {models: [white_box, blue_box], x: [0.52, 0.62], y: [-0.12, 0.02], yaw: [-0.2, 0.2]}
    other: {models: [red_cube, green_cube, blue_cube, yellow_cube], x: [0.42, 0.75], y: [0.16, 0.24], yaw: [-0.7, 0.7]}
