format: 1
name: put_on_plate
description: Put the object on the plate and let go.
camera: front
arms: [left]
prompt: >-
  The {actor} picks up the {item}, lays it on the {plate} and lets go.
  The camera does not move.
steps:
  - contact: {touching: [gripper, item]}
  - lift: &lift {all: [{lifted: item, by: 0.02}, {grasped: item}], hold: 0.1}
  - place: {resting_on: [item, plate]}
goal:
  all:
    - ever: *lift
    - resting_on: [item, plate]
    - released: item
    - touching: [plate, table]
  hold: 0.5
expert:
  - grasp: item
  - {put: item, to: plate}
vary:
  episodes: 20
  objects:
    item: {models: [banana, red_cube, green_cube, purple_block], x: [0.42, 0.5], y: [-0.12, 0.03], yaw: [-0.35, 0.35]}
    plate: {models: [white_plate, blue_plate], x: [0.66, 0.76], y: [-0.1, 0.03]}
