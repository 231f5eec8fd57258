format: 1
name: discard_trash
description: Drop the rubbish into the bin.
camera: front
arms: [left]
prompts:
  short:
    - Throw the {item} into the {bin}.
    - Put the {item} in the {bin}.
  detailed:
    - The {actor} picks up the {item} and drops it into the {bin}. The camera does not move.
    - The {actor} grips the {item}, carries it over the {bin} and lets it fall in. The camera stays still.
steps:
  - contact: {touching: [gripper, item]}
  - lift: &lift {all: [{lifted: item, by: 0.02}, {grasped: item}], hold: 0.1}
  - above: {above: [item, bin]}
  - in: {inside: [item, bin]}
goal:
  all:
    - ever: *lift
    - inside: [item, bin]
    - released: item
    - {upright: bin, within: 0.3}
    - touching: [bin, table]
  hold: 0.5
expert:
  - grasp: item
  - {put: item, to: bin}
vary:
  episodes: 8
  gap: 0.08
  objects:
    bin: {models: [grey_bin, green_bin], anywhere: true}
    item: {models: [paper_ball, red_can, green_can, blue_can, white_cup, green_sponge], anywhere: true}
