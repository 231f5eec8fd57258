format: 1
name: pour_water
description: Pour the water from the cup into the bowl.
camera: front
arms: [left]
prompts:
  short:
    - Pour the water from the {item} into the {target}.
    - Empty the {item} into the {target}.
  detailed:
    - The {actor} picks up the {item} and pours all its water into the {target}. The camera does not move.
    - >-
      The {actor} lifts the {item}, holds it over the {target} and tips it until the water has run out. The camera stays
      still.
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
  - {pour: item, into: target}
objects:
  water: {model: water, in: item}
vary:
  episodes: 8
  gap: 0.1
  objects:
    target: {models: [white_bowl, yellow_bowl], anywhere: true}
    item: {models: [red_cup, green_cup, blue_cup], anywhere: true}
