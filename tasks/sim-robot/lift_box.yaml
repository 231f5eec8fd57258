format: 1
name: lift_box
description: Lift the crate with both hands, and put it back.
camera: front
arms: [left, right]
prompt: >-
  The {actor} grip the {box} by its left and right rims, lift it level by ten centimetres, and put it back.
  The camera does not move.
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
  episodes: 20
  objects:
    box: {models: [blue_crate, green_crate], x: [0.55, 0.6], y: [-0.1, 0.03], yaw: [-0.15, 0.15]}
