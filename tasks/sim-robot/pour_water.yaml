format: 1
name: pour_water
description: Pour the water from the cup into the bowl.
camera: front
arms: [left]
prompt: >-
  The {actor} picks up the {item}, pours all its water into the {target}, and sets it down again.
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
    - not: {inside: [item, target]}
  hold: 0.5
expert:
  - {pour: item, into: target}
objects:
  water: {model: water, in: item}
vary:
  episodes: 20
  objects:
    target: {models: [white_bowl, yellow_bowl], x: [0.5, 0.62], y: [0.04, 0.08]}
    item: {models: [small_red_cup, small_green_cup], with: target, x: [-0.03, 0.03], y: [-0.21, -0.18]}
