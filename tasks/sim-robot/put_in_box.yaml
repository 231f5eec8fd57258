format: 1
name: put_in_box
description: Put the object into the box.
camera: front
arms: [left]
prompt: >-
  The {actor} picks up the {item}, puts it into the {box} and lets go.
  The camera does not move.
steps:
  - contact: {touching: [gripper, item]}
  - lift: &lift {all: [{lifted: item, by: 0.02}, {grasped: item}], hold: 0.1}
  - above: {above: [item, box]}
  - in: {inside: [item, box]}
goal:
  all:
    - ever: *lift
    - inside: [item, box]
    - released: item
    - {upright: box, within: 0.3}
    - touching: [box, table]
  hold: 0.5
expert:
  - grasp: item
  - {put: item, to: box}
vary:
  episodes: 20
  gap: 0.1
  objects:
    item: {models: [stapler, teal_block], x: [0.41, 0.49], y: [-0.12, 0.02], yaw: [-0.35, 0.35]}
    box: {models: [cardboard_box], x: [0.68, 0.76], y: [-0.08, 0.03], yaw: [-0.2, 0.2]}
