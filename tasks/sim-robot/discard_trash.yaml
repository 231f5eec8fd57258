format: 1
name: discard_trash
description: Drop the rubbish into the bin.
camera: front
arms: [left]
prompt: >-
  The {actor} picks up the {item} and drops it into the {bin}.
  The camera does not move.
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
  episodes: 20
  gap: 0.11
  objects:
    item: {models: [paper_scrap, small_can], x: [0.41, 0.5], y: [-0.13, 0.03], yaw: [-0.35, 0.35]}
    bin: {models: [grey_bin, green_bin], x: [0.68, 0.76], y: [-0.08, 0.04]}
