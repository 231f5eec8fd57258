format: 1
name: put_in_box
description: Put the object into the box.
camera: front
arms: [left]
prompts:
  short:
    - Put the {item} into the {box}.
    - Pack the {item} in the {box}.
  detailed:
    - The {actor} picks up the {item}, puts it into the {box} and lets go. The camera does not move.
    - The {actor} lifts the {item}, lowers it into the {box} and leaves it there. The camera stays still.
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
  episodes: 8
  gap: 0.08
  objects:
    box: {models: [brown_box, white_box], anywhere: true}
    item: {models: [black_stapler, red_stapler, remote_control, tape_roll, yellow_sponge, green_cube], anywhere: true}
