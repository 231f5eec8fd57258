format: 1
name: stack_cups
description: Put the named cup into the other one.
camera: front
arms: [left]
prompts:
  short:
    - Put the {item} into the {target}.
    - Stack the {item} in the {target}.
  detailed:
    - The {actor} picks up the {item} by its rim, sets it into the {target} and lets go. The camera does not move.
    - The {actor} lifts the {item}, lowers it upright into the {target} and releases it. The camera stays still.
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
  episodes: 8
  gap: 0.08
  swap: [item, target]
  objects:
    item: {models: &cups [red_cup, green_cup, blue_cup, white_cup], anywhere: true}
    target: {models: *cups, anywhere: true}
