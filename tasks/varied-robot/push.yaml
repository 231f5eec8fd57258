format: 1
name: push
description: Slide the object to the right.
camera: front
arms: [left]
prompts:
  short:
    - Push the {item} to the right.
    - Slide the {item} to the right.
  detailed:
    - The {actor} pushes the {item} at least ten centimetres to the right, along the table. The camera does not move.
    - >-
      The {actor} slides the {item} over the table to the right by ten centimetres or more, without lifting it. The
      camera stays still.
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
  episodes: 8
  camera: {azimuth: [-0.25, 0.25]}  # so that the picture's right is the goal's
  distractors: {count: [2, 4], models: [red_book, blue_book, green_carton, orange_carton, red_cube, lemon, blue_can, white_mug, tape_roll]}
  objects:
    item: {models: [red_book, blue_book, green_carton, orange_carton], anywhere: true}
