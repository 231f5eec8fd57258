format: 1
name: lift_box
description: Lift the crate with both hands, and put it back.
camera: front
arms: [left, right]
prompts:
  short:
    - Lift the {box} from both sides, and put it back.
    - Raise the {box} by both ends, and set it down again.
  detailed:
    - >-
      The {actor} grip the {box} by its left and right rims, lift it level by ten centimetres, and put it back. The
      camera does not move.
    - >-
      The {actor} each take one end of the {box}, raise it together well clear of the table, and lower it to where it
      stood. The camera stays still.
steps:
  - grasp: {grasped: box, arms: 2}
  - lift: &lift {all: [{lifted: box, by: 0.05}, {grasped: box, arms: 2}, {upright: box, within: 0.3}], hold: 0.1}
  - put_back: &back {all: [{stayed: box, within: 0.05}, {touching: [box, table]}, {upright: box, within: 0.1}]}
goal: {all: [{ever: *lift}, *back, {released: box}], hold: 0.5}
expert:
  - grasp: box
  - lift: box
  - put_back: box
vary:
  episodes: 8
  objects:  # where both arms reach it
    box: {models: [blue_crate, green_crate], x: [0.5, 0.65], y: [-0.27, 0.27], yaw: [-0.7, 0.7]}
