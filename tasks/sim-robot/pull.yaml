format: 1
name: pull
description: Slide the block to the left.
camera: front
arms: [left]
prompt: >-
  The {actor} takes hold of the {item} and pulls it at least ten centimetres to the left, along the table.
  The camera does not move.
steps:
  - contact: {touching: [gripper, item]}
  - move: &moved {moved: item, along: [-1, 0, 0], by: 0.05}
goal:
  all:
    - *moved
    - {upright: item, within: 0.3}
    - touching: [item, table]
    - not: {ever: {lifted: item, by: 0.03, hold: 0.3}}  # carrying is another task
    - handled: item
  hold: 0.5
expert:
  - {drag: item, by: [-0.12, 0]}
vary:
  episodes: 20
  objects:
    item: {models: [purple_block, teal_block], x: [0.58, 0.7], y: [-0.12, 0.02], yaw: [-0.25, 0.25]}
    other: {models: [red_cube, green_cube, blue_cube, yellow_cube], x: [0.42, 0.75], y: [0.16, 0.24], yaw: [-0.7, 0.7]}
