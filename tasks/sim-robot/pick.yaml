format: 1
name: pick
description: Pick up the cup and hold it.
camera: front
arms: [left]
prompt: >-
  The {actor} picks up the {item} by its rim and holds it ten centimetres above the table.
  The camera does not move.
steps:
  - contact: {touching: [gripper, item]}
  - grasp: {grasped: item}
  - lift: {lifted: item, by: 0.05}
goal: {all: [{lifted: item, by: 0.05}, {grasped: item}], hold: 0.5}
expert:
  - grasp: item
  - lift: item
vary:
  episodes: 20
  objects:
    item: {models: [red_cup, green_cup, blue_cup, white_cup], x: [0.48, 0.7], y: [-0.14, 0.04]}
    other: {models: [red_cube, green_cube, blue_cube, yellow_cube], x: [0.42, 0.75], y: [0.16, 0.24], yaw: [-0.7, 0.7]}
