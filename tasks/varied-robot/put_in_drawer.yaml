format: 1
name: put_in_drawer
description: Put the object into the drawer, then push the drawer shut.
camera: front
arms: [left]
prompts:
  short:
    - Put the {item} in the {drawer} and close it.
    - Shut the {item} away in the {drawer}.
  detailed:
    - >-
      The {actor} puts the {item} into the open {drawer}, then pushes the drawer until it is shut. The camera does not
      move.
    - >-
      The {actor} picks up the {item}, lets go of it inside the {drawer} and slides the drawer all the way in. The
      camera stays still.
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
  episodes: 8
  gap: 0.08
  objects:
    cabinet: {models: [cabinet], anywhere: true, yaw: [0, 3.1416]}  # its front is never turned away from the camera
    drawer: {models: [blue_drawer, white_drawer], with: cabinet, joint: [-0.17, -0.14]}
    item: {models: [red_cube, yellow_cube, green_cube, lemon, mandarin, yellow_sponge], anywhere: true}
