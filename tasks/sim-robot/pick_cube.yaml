format: 1
name: pick_cube
description: Pick up the named cube and hold it.
camera: front
arms: [left]
prompt: >-
  The {actor} picks up the {item} and holds it ten centimetres above the table.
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
    item: {models: [red_cube, green_cube, blue_cube, yellow_cube], x: [0.45, 0.68], y: [-0.14, 0.04], yaw: [-0.35, 0.35]}
    other: {models: [red_cube, green_cube, blue_cube, yellow_cube], x: [0.42, 0.75], y: [0.16, 0.24], yaw: [-0.7, 0.7]}
