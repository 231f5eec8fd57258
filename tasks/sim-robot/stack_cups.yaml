format: 1
name: stack_cups
description: Put the left cup into the right one.
camera: front
arms: [left]
prompt: >-
  The {actor} picks up the {item} by its rim, sets it into the {target} and lets go.
  The camera does not move.
steps:
  - contact: {touching: [gripper, item]}
  - lift: &lift {all: [{lifted: item, by: 0.02}, {grasped: item}], hold: 0.1}
  - above: {above: [item, target]}
  - nest: {inside: [item, target]}
goal:
  all:
    - ever: *lift
    - inside: [item, target]
    - {upright: item, within: 0.3}
    - {upright: target, within: 0.3}
    - released: item
    - touching: [target, table]
  hold: 0.5
expert:
  - grasp: item
  - {put: item, to: target}
vary:
  episodes: 20
  gap: 0.07
  objects:
    item: {models: [red_cup, green_cup, blue_cup, white_cup], x: [0.46, 0.53], y: [-0.12, 0.0]}
    target: {models: [red_cup, green_cup, blue_cup, white_cup], x: [0.66, 0.74], y: [-0.12, 0.0]}
