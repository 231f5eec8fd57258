format: 1
name: put_in_drawer
description: Put the cube into the drawer, then push the drawer shut.
camera: front
arms: [left]
prompt: >-
  The {actor} puts the {item} into the open drawer, then pushes the drawer to the right until it is shut.
  The camera does not move.
steps:
  - contact: {touching: [gripper, item]}
  - lift: &lift {all: [{lifted: item, by: 0.02}, {grasped: item}], hold: 0.1}
  - above: {above: [item, drawer]}
  - in: {inside: [item, drawer]}
  - closed: &closed {joint: drawer, within: [-0.03, 0.01]}
goal:
  all:
    - ever: *lift
    - inside: [item, drawer]
    - released: item
    - *closed
  hold: 0.5
expert:
  - grasp: item
  - {put: item, to: drawer}
  - {push: drawer, to: 0}
vary:
  episodes: 20
  gap: 0.09
  objects:
    cabinet: {models: [cabinet], x: [0.8, 0.84], y: [-0.08, 0.04], yaw: [-0.12, 0.12]}
    drawer: {models: [blue_drawer, green_drawer], with: cabinet, joint: [-0.15, -0.13]}
    item: {models: [red_cube, yellow_cube], x: [0.38, 0.43], y: [-0.12, 0.02], yaw: [-0.3, 0.3]}
