format: 1
name: pull
description: Slide the object to the left.
camera: front
arms: [left]
prompts:
  short:
    - Pull the {item} to the left.
    - Drag the {item} to the left.
  detailed:
    - >-
      The {actor} takes hold of the {item} and pulls it at least ten centimetres to the left, along the table. The
      camera does not move.
    - >-
      The {actor} grips the {item} and drags it to the left by ten centimetres or more, without lifting it. The camera
      stays still.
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
  episodes: 8
  camera: {azimuth: [-0.25, 0.25]}  # so that the picture's left is the goal's
  objects:
    item: {models: [green_carton, orange_carton, white_mug, blue_mug, black_stapler, red_stapler], anywhere: true}
