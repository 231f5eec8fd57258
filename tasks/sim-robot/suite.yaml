# Rendered scenes, which sim-human shares. x runs to the picture's right, and y away from the camera.
# Whatever is gripped is at most 52 mm wide, since fingers that stand wider than 60 mm in a video count as open.
format: 1
name: sim-robot
description: Rendered scenes with a Franka arm. They need no download.
extractor: idm
seed: 0
frames: frames
tasks: [pick, pick_cube, pick_banana, put_on_plate, discard_trash, put_in_box, stack_cups, push_button, push, pull,
  open_drawer, close_drawer, put_in_drawer, turn_off_faucet, assemble_burger, pour_water, fold_towel, cook, lift_box]

table: {height: 0.2, x: [0.16, 0.99], y: [-0.42, 0.45], colour: [0.62, 0.54, 0.44]}

arms:  # they face each other, with fingers that close across the picture
  left: {compliant: true, hand_at_tool: true, joints: &ready [0, -0.5041, 0, -2.3355, 0, 1.8315, -0.7854]}
  right: {at: [1.15, 0, 0], yaw: 3.1416, compliant: true, hand_at_tool: true, joints: *ready}

cameras:
  front:
    size: [1280, 720]
    focal: [720, 720]
    centre: [639.5, 359.5]
    position: [0.575, -0.68, 0.64]
    quat: [0.572247, -0.820081, 0, 0]

models:
  red_cube: &cube {mass: 0.04, colour: &red [0.78, 0.12, 0.1], finish: plastic, parts: [{shape: box, size: [0.04, 0.04, 0.04]}]}
  green_cube: {<<: *cube, colour: &green [0.12, 0.55, 0.22]}
  blue_cube: {<<: *cube, colour: &blue [0.12, 0.28, 0.75]}
  yellow_cube: {<<: *cube, colour: &yellow [0.95, 0.76, 0.1]}
  purple_block: &block {mass: 0.08, colour: [0.42, 0.2, 0.62], finish: plastic, parts: [{shape: box, size: [0.04, 0.075, 0.04]}]}
  teal_block: {<<: *block, colour: &teal [0.08, 0.55, 0.58]}
  white_box: &parcel {mass: 0.15, colour: &white [0.93, 0.93, 0.92], finish: paper, parts: [{shape: box, size: [0.07, 0.11, 0.045]}]}
  blue_box: {<<: *parcel, colour: *blue}
  paper_scrap:
    mass: 0.01
    colour: *white
    finish: paper
    parts:
      - {shape: box, size: [0.036, 0.05, 0.03]}
      - {shape: box, at: [0.002, 0.006, 0.03], size: [0.026, 0.03, 0.008]}
  small_can:
    mass: 0.03
    colour: *red
    finish: metal
    parts:
      - {shape: cylinder, radius: 0.022, height: 0.052}
      - {shape: cylinder, at: [0, 0, 0.052], radius: 0.0205, height: 0.003, colour: &steel [0.78, 0.8, 0.82]}
  banana:
    mass: 0.11
    colour: [0.93, 0.78, 0.18]
    finish: fruit
    parts:
      - shape: capsules
        at: [0, 0, 0.018]
        points:  # the thinner ends lie on the table too, so that it does not rock
          [[-0.018, -0.072, -0.006], [-0.005, -0.052, -0.002], [0.006, -0.022, 0], [0.007, 0.02, 0], [-0.004, 0.05, -0.002], [-0.016, 0.068, -0.006]]
        radii: [0.012, 0.016, 0.018, 0.016, 0.012]
      - {shape: capsules, name: stem, points: [[-0.02, 0.074, 0.013], [-0.034, 0.09, 0.015]], radii: [0.005], colour: [0.36, 0.3, 0.1]}
  stapler:
    mass: 0.12
    colour: [0.1, 0.11, 0.14]
    finish: plastic
    parts:
      - {shape: box, size: [0.036, 0.115, 0.01]}
      - {shape: box, at: [0, 0.004, 0.01], size: [0.028, 0.1, 0.01], colour: *steel, finish: metal}
      - {shape: box, at: [0, 0, 0.02], size: [0.034, 0.11, 0.02], colour: *red}
  red_cup: &cup  # they nest
    mass: 0.03
    colour: *red
    finish: plastic
    parts: [{shape: vessel, height: 0.075, radii: [0.026, 0.046], wall: 0.0025, floor: 0.004}]
  green_cup: {<<: *cup, colour: *green}
  blue_cup: {<<: *cup, colour: *blue}
  white_cup: {<<: *cup, colour: *white}
  white_plate: &plate
    mass: 0.25
    colour: *white
    finish: ceramic
    parts: [{shape: vessel, height: 0.018, radii: [0.075, 0.105], wall: 0.004, floor: 0.006}]
  blue_plate: {<<: *plate, colour: [0.45, 0.62, 0.8]}
  grey_bin: &bin
    mass: 0.5
    colour: [0.3, 0.32, 0.35]
    finish: plastic
    parts: [{shape: vessel, height: 0.115, radii: [0.065, 0.085], wall: 0.004, floor: 0.008}]
  green_bin: {<<: *bin, colour: [0.16, 0.4, 0.26]}
  cardboard_box:
    mass: 0.12
    colour: [0.66, 0.48, 0.28]
    finish: cardboard
    parts: [{shape: crate, size: [0.17, 0.21, 0.065], wall: 0.004}]
  blue_crate: &crate {mass: 0.3, colour: [0.16, 0.3, 0.55], finish: plastic, parts: [{shape: crate, size: [0.32, 0.18, 0.08], wall: 0.006}]}
  green_crate: {<<: *crate, colour: [0.2, 0.45, 0.3]}
  housing:
    mass: 0.3
    fixed: true
    colour: [0.16, 0.17, 0.19]
    finish: plastic
    parts:
      - {shape: box, size: [0.11, 0.11, 0.024]}
      - {shape: cylinder, at: [0, 0, 0.024], radius: 0.044, height: 0.003, colour: *steel, finish: metal}
  red_button: &button  # it latches, so a press leaves a state; a video cannot show a force on something rigid
    mass: 0.03
    colour: *red
    finish: plastic
    slide: {axis: [0, 0, -1], range: [0, 0.024], friction: 3}
    parts: [{shape: cylinder, at: [0, 0, 0.027], radius: 0.04, height: 0.029}]
  green_button: {<<: *button, colour: *green}
  yellow_button: {<<: *button, colour: *yellow}
  cabinet:
    mass: 1
    fixed: true
    colour: [0.86, 0.84, 0.8]
    finish: wood
    parts: [{shape: crate, size: [0.28, 0.22, 0.085], wall: 0.008, open: -x}]
  blue_drawer: &drawer
    mass: 0.3
    colour: [0.25, 0.45, 0.68]
    finish: wood
    slide: {axis: [1, 0, 0], range: [-0.24, 0], friction: 2}
    parts: [{shape: crate, at: [-0.005, 0, 0.009], size: [0.27, 0.2, 0.066], wall: 0.008}]
  green_drawer: {<<: *drawer, colour: [0.3, 0.55, 0.42]}
  faucet:  # with its basin, towards the camera
    mass: 2
    fixed: true
    colour: *steel
    finish: metal
    parts:
      - {shape: cylinder, radius: 0.028, height: 0.008}
      - {shape: cylinder, at: [0, 0, 0.008], radius: 0.02, height: 0.087}
      - {shape: capsules, points: [[0, -0.01, 0.05], [0, -0.09, 0.066], [0, -0.108, 0.062], [0, -0.113, 0.05]], radii: [0.011, 0.011, 0.011]}
      - {shape: vessel, at: [0, -0.125, 0], height: 0.035, radii: [0.06, 0.085, 0.095], wall: 0.005, floor: 0.005, colour: *white, finish: ceramic}
  lever:  # off at 0
    mass: 0.08
    colour: *steel
    finish: metal
    hinge: {range: [-1.4, 0], friction: 0.15}
    parts:
      - {shape: cylinder, radius: 0.021, height: 0.036}
      - {shape: box, at: [0, -0.078, 0.002], size: [0.014, 0.125, 0.034], colour: *red, finish: plastic}
  bottom_bun:
    mass: 0.03
    friction: 0.8
    colour: &crust [0.82, 0.56, 0.24]
    finish: bread
    parts: [{shape: cylinder, radius: 0.04, height: 0.018}]
  patty: {mass: 0.04, friction: 0.8, colour: [0.3, 0.16, 0.1], finish: meat, parts: [{shape: box, size: [0.048, 0.066, 0.02]}]}
  cheese: {mass: 0.025, friction: 0.8, colour: [0.98, 0.76, 0.16], parts: [{shape: box, size: [0.046, 0.062, 0.016]}]}
  top_bun:
    mass: 0.02
    friction: 0.8
    colour: *crust
    finish: bread
    parts:
      - {shape: cylinder, radius: 0.026, height: 0.02}
      - {shape: cylinder, at: [0, 0, 0.02], radius: 0.0235, height: 0.004}
      - {shape: cylinder, at: [0, 0, 0.024], radius: 0.018, height: 0.004}
      - {shape: cylinder, at: [0, 0, 0.028], radius: 0.01, height: 0.002}
  red_saucepan: &saucepan  # it is rolled about its handle, in the picture's plane, where a turn is read best
    mass: 0.06
    colour: *red
    finish: plastic
    parts:
      - {shape: vessel, height: 0.045, radii: [0.028, 0.052], wall: 0.002, floor: 0.005}
      - {shape: box, at: [0, -0.058, 0.024], size: [0.014, 0.026, 0.008]}
      - {shape: box, name: handle, at: [0, -0.105, 0], size: [0.026, 0.075, 0.036]}
  green_saucepan: {<<: *saucepan, colour: *green}
  white_bowl: &bowl {mass: 0.35, colour: *white, finish: ceramic, parts: [{shape: vessel, height: 0.05, radii: [0.075, 0.1], wall: 0.004, floor: 0.006}]}
  yellow_bowl: {<<: *bowl, colour: *yellow}
  water: {liquid: {particles: 40}, mass: 0.04, colour: [0.42, 0.64, 0.82]}
  # Thick, so that fingers which are read a few millimetres too high still pinch it.
  blue_towel: &towel {cloth: {size: [0.28, 0.18], thickness: 0.01}, mass: 0.02, friction: 1.0, colour: [0.3, 0.5, 0.78]}
  green_towel: {<<: *towel, colour: [0.35, 0.62, 0.45]}
  red_towel: {<<: *towel, colour: [0.72, 0.22, 0.22]}
  spatula:
    mass: 0.05
    colour: *steel
    finish: metal
    parts:
      - {shape: box, name: blade, size: [0.075, 0.06, 0.004]}
      - {shape: box, at: [-0.08, 0, 0], size: [0.085, 0.012, 0.005]}
      - {shape: box, name: handle, at: [-0.18, 0, 0], size: [0.115, 0.026, 0.026], colour: *teal, finish: plastic}
  pan:
    mass: 0.2
    colour: &iron [0.14, 0.14, 0.16]
    finish: metal
    parts:
      - {shape: vessel, height: 0.025, radii: [0.07, 0.082], wall: 0.003, floor: 0.007}
      - {shape: box, at: [0.102, 0, 0.014], size: [0.05, 0.014, 0.008], colour: *steel}
      - {shape: box, name: handle, at: [0.175, 0, 0], size: [0.1, 0.026, 0.028], colour: *red, finish: plastic}
