format: 1
name: pick
description: Pick up the named object and hold it.
camera: front
arms: [left]
prompts:
  short:
    - Pick up the {item}.
    - Lift the {item}.
  detailed:
    - The {actor} picks up the {item} and holds it ten centimetres above the table. The camera does not move.
    - >-
      The {actor} reaches for the {item}, grips it, raises it well clear of the table and keeps hold of it. The camera
      stays still.
steps:
  - contact: {touching: [gripper, item]}
  - grasp: {grasped: item}
  - lift: {lifted: item, by: 0.05}
goal: {all: [{lifted: item, by: 0.05}, {grasped: item}], hold: 0.5}
expert:
  - grasp: item
  - lift: item
vary:
  episodes: 8
  objects:
    item: {models: [white_mug, blue_mug, red_cup, green_cup, red_can, blue_can, red_apple, green_apple, yellow_sponge, red_stapler], anywhere: true}
