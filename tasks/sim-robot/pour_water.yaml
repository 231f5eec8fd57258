format: 1
name: pour_water
description: Pour the water from the saucepan into the bowl.
camera: front
arms: [left]
prompt: >-
  The {actor} lifts the {item} by its handle and pours all its water into the {target}.
  The camera does not move.
steps:
  - contact: {touching: [gripper, item]}
  - lift: &lift {all: [{lifted: item, by: 0.02}, {grasped: item}], hold: 0.1}
  - tilt: {not: {upright: item, within: 0.7}}
  - pour: {poured: [water, target], share: 0.1}
goal:
  all:
    - ever: *lift
    - {poured: [water, target], share: 0.6}
    - {upright: target, within: 0.3}
    - touching: [target, table]
    - not: {inside: [item, target]}
  hold: 0.5
expert:
  - {pour: item, into: target, part: handle}
objects:
  water: {model: water, in: item}
vary:
  episodes: 20
  objects:
    target: {models: [white_bowl, yellow_bowl], x: [0.48, 0.55], y: [-0.03, 0.05]}
    item: {models: [red_saucepan, green_saucepan], with: target, x: [0.22, 0.25], y: [-0.015, 0.015], yaw: [-0.08, 0.08]}
