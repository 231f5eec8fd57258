# Rendered scenes, which varied-human shares. x runs to the picture's right, and y away from the camera.
# Objects have their everyday sizes. The last word of a model's name is its kind.
format: 1
name: varied-robot
description: A Franka arm among everyday objects, in changing rooms. They need no download.
extractor: idm
seed: 0
frames: frames
tasks: [pick, pick_cube, pick_banana, put_on_plate, discard_trash, put_in_box, stack_cups, push_button, push, pull,
  open_drawer, close_drawer, put_in_drawer, assemble_burger, pour_water, fold_towel, cook, lift_box, turn_off_faucet,
  cut_sausage, fold_shirt, hand_over, fold_towel_two_hands]

vary:
  room: true
  light: true
  distractors:
    count: [2, 4]
    alike: 1
    models: &clutter [red_cube, green_cube, blue_cube, yellow_cube, red_apple, green_apple, lemon, mandarin, yellow_banana,
      green_banana, red_can, green_can, blue_can, yellow_sponge, green_sponge, black_stapler, red_stapler, white_mug,
      blue_mug, red_cup, green_cup, blue_cup, white_cup, remote_control, tape_roll]
  start: {shift: 0.12, turn: 0.5}
  camera: true
  hands: true

table: {height: 0, x: [-0.2, 1.35], y: [-0.55, 0.55], colour: [0.62, 0.54, 0.44]}

arms:  # they stand on the table, and face each other
  left: {hand_at_tool: true, joints: &ready [0, -0.45, 0, -2.6, 0, 2.15, -0.7854]}
  right: {at: [1.15, 0, 0], yaw: 3.1416, hand_at_tool: true, joints: *ready}

cameras:
  front:  # each episode's own goes round the scene from here
    size: [1280, 720]
    focal: [800, 800]
    centre: [639.5, 359.5]
    position: [0.5, -1.2, 0.9]
    quat: [0.5, -0.866025, 0, 0]

models:
  # Toy blocks
  red_cube: &cube {mass: 0.04, colour: &red [0.78, 0.12, 0.1], finish: wood, parts: [{shape: box, size: [0.04, 0.04, 0.04]}]}
  green_cube: {<<: *cube, mass: 0.075, colour: &green [0.12, 0.55, 0.22], parts: [{shape: box, size: [0.05, 0.05, 0.05]}]}
  blue_cube: {<<: *cube, mass: 0.055, colour: &blue [0.12, 0.28, 0.75], parts: [{shape: box, size: [0.045, 0.045, 0.045]}]}
  yellow_cube: {<<: *cube, mass: 0.025, colour: &yellow [0.95, 0.76, 0.1], parts: [{shape: box, size: [0.035, 0.035, 0.035]}]}

  # Food. Round fruit stands on the flat around its calyx.
  red_apple: &apple
    mass: 0.14
    friction: 0.7
    colour: [0.7, 0.1, 0.09]
    finish: fruit
    parts:
      - {shape: cylinder, radius: 0.015, height: 0.006}
      - {shape: sphere, at: [0, 0, 0.0005], radius: 0.034}
      - {shape: capsules, name: stem, points: [[0, 0, 0.066], [0.003, 0, 0.076]], radii: [0.0015], colour: &stalk [0.36, 0.3, 0.1]}
  green_apple: {<<: *apple, colour: [0.5, 0.68, 0.16]}
  mandarin:
    mass: 0.09
    friction: 0.7
    colour: [0.95, 0.46, 0.06]
    finish: fruit
    parts: [{shape: cylinder, radius: 0.014, height: 0.005}, {shape: sphere, at: [0, 0, 0.0005], radius: 0.029}]
  lemon:
    mass: 0.1
    friction: 0.7
    colour: [0.95, 0.82, 0.12]
    finish: fruit
    parts:
      - {shape: cylinder, radius: 0.012, height: 0.004}
      - {shape: capsules, at: [0, 0, 0.0275], points: [[0, -0.032, 0], [0, -0.009, 0], [0, 0.009, 0], [0, 0.032, 0]], radii: [0.008, 0.027, 0.008]}
  yellow_banana: &banana
    mass: 0.13
    colour: [0.93, 0.78, 0.18]
    finish: fruit
    parts:
      - shape: capsules
        at: [0, 0, 0.018]
        points:  # the thinner ends lie on the table too, so that it does not rock
          [[-0.02, -0.08, -0.006], [-0.006, -0.058, -0.002], [0.007, -0.024, 0], [0.008, 0.022, 0], [-0.004, 0.055, -0.002], [-0.018, 0.075, -0.006]]
        radii: [0.012, 0.016, 0.018, 0.016, 0.012]
      - {shape: capsules, name: stem, points: [[-0.022, 0.081, 0.013], [-0.037, 0.099, 0.015]], radii: [0.005], colour: *stalk}
  green_banana: {<<: *banana, colour: [0.5, 0.66, 0.18]}
  bottom_bun:  # of a slider, since no gripper of 80 mm spans a larger burger
    mass: 0.02
    friction: 0.8
    colour: &crust [0.82, 0.56, 0.24]
    finish: bread
    parts: [{shape: cylinder, radius: 0.034, height: 0.018}]
  patty: {mass: 0.05, friction: 0.8, colour: [0.3, 0.16, 0.1], finish: meat, parts: [{shape: cylinder, radius: 0.032, height: 0.016}]}
  cheese: {mass: 0.025, friction: 0.8, colour: [0.98, 0.76, 0.16], parts: [{shape: box, size: [0.055, 0.055, 0.008]}]}
  top_bun:
    mass: 0.02
    friction: 0.8
    colour: *crust
    finish: bread
    parts:
      - {shape: cylinder, radius: 0.033, height: 0.018}
      - {shape: cylinder, at: [0, 0, 0.018], radius: 0.03, height: 0.005}
      - {shape: cylinder, at: [0, 0, 0.023], radius: 0.023, height: 0.005}
      - {shape: cylinder, at: [0, 0, 0.028], radius: 0.013, height: 0.003}

  # Drinks and crockery
  red_can: &can  # 330 ml, empty
    mass: 0.015
    colour: *red
    finish: metal
    parts:
      - {shape: cylinder, radius: 0.033, height: 0.108, finish: printed}
      - {shape: cylinder, at: [0, 0, 0.108], radius: 0.028, height: 0.007, colour: &steel [0.78, 0.8, 0.82]}
  green_can: {<<: *can, colour: *green}
  blue_can:  # 150 ml, empty
    <<: *can
    mass: 0.01
    colour: *blue
    parts:
      - {shape: cylinder, radius: 0.0265, height: 0.082, finish: printed}
      - {shape: cylinder, at: [0, 0, 0.082], radius: 0.024, height: 0.006, colour: *steel}
  red_cup: &cup  # 250 ml; they nest
    mass: 0.03
    colour: *red
    finish: plastic
    parts: [{shape: vessel, height: 0.09, radii: [0.027, 0.041], wall: 0.002, floor: 0.004}]
  green_cup: {<<: *cup, colour: *green}
  blue_cup: {<<: *cup, colour: *blue}
  white_cup: {<<: *cup, colour: &white [0.93, 0.93, 0.92]}
  white_mug: &mug
    mass: 0.28
    colour: *white
    finish: ceramic
    parts:
      - {shape: vessel, height: 0.095, radii: [0.04, 0.041], wall: 0.004, floor: 0.007}
      - shape: capsules
        points: [[0.043, 0, 0.076], [0.062, 0, 0.076], [0.072, 0, 0.06], [0.067, 0, 0.036], [0.043, 0, 0.022]]
        radii: [0.005, 0.005, 0.005, 0.005]
  blue_mug: {<<: *mug, colour: [0.16, 0.3, 0.55]}
  white_plate: &plate
    mass: 0.35
    colour: *white
    finish: ceramic
    parts: [{shape: vessel, height: 0.018, radii: [0.075, 0.105], wall: 0.004, floor: 0.006}]
  blue_plate: {<<: *plate, colour: [0.35, 0.55, 0.8]}
  pink_plate: {<<: *plate, mass: 0.28, colour: [0.9, 0.58, 0.64], parts: [{shape: vessel, height: 0.018, radii: [0.065, 0.09], wall: 0.004, floor: 0.006}]}
  white_bowl: &bowl {mass: 0.45, colour: *white, finish: ceramic, parts: [{shape: vessel, height: 0.065, radii: [0.055, 0.082, 0.095], wall: 0.004, floor: 0.006}]}
  yellow_bowl: {<<: *bowl, colour: *yellow}
  water: {liquid: {particles: 40}, mass: 0.04, colour: [0.42, 0.64, 0.82]}

  # Kitchen tools
  yellow_sponge: &sponge
    mass: 0.012
    friction: 0.9
    colour: [0.95, 0.8, 0.2]
    finish: sponge
    parts:
      - {shape: box, size: [0.062, 0.09, 0.026]}
      - {shape: box, at: [0, 0, 0.026], size: [0.062, 0.09, 0.007]}
  green_sponge: {<<: *sponge, colour: [0.35, 0.72, 0.35]}
  spatula:
    mass: 0.06
    colour: *steel
    finish: metal
    parts:
      - {shape: box, name: blade, size: [0.09, 0.07, 0.003]}
      - {shape: box, at: [-0.09, 0, 0], size: [0.09, 0.012, 0.004]}
      - {shape: box, name: handle, at: [-0.195, 0, 0], size: [0.12, 0.024, 0.016], colour: &black [0.1, 0.1, 0.11], finish: plastic}
  pan:  # 18 cm, of aluminium
    mass: 0.3
    colour: [0.14, 0.14, 0.16]
    finish: metal
    parts:
      - {shape: vessel, height: 0.032, radii: [0.075, 0.09], wall: 0.003, floor: 0.005}
      - {shape: box, at: [0.104, 0, 0.02], size: [0.036, 0.016, 0.008], colour: *steel}
      - {shape: box, name: handle, at: [0.177, 0, 0.018], size: [0.11, 0.026, 0.018], colour: *black, finish: plastic}
  blue_towel: &towel {cloth: {size: [0.3, 0.2], thickness: 0.005}, mass: 0.025, friction: 1.0, colour: [0.3, 0.5, 0.78]}
  green_towel: {<<: *towel, colour: [0.35, 0.62, 0.45]}
  red_towel: {<<: *towel, colour: [0.72, 0.22, 0.22]}

  # The desk
  black_stapler:
    mass: 0.15
    colour: *black
    finish: plastic
    parts: &stapler
      - {shape: box, size: [0.036, 0.135, 0.01]}
      - {shape: box, at: [0, 0.004, 0.01], size: [0.026, 0.12, 0.016], colour: *steel, finish: metal}
      - {shape: box, at: [0, 0, 0.026], size: [0.032, 0.13, 0.02]}
  red_stapler: {mass: 0.15, colour: *red, finish: plastic, parts: *stapler}
  remote_control: {mass: 0.1, colour: *black, finish: keypad, parts: [{shape: box, size: [0.045, 0.17, 0.02]}]}
  tape_roll: {mass: 0.06, colour: [0.86, 0.78, 0.56], finish: cardboard, parts: [{shape: vessel, height: 0.024, radii: [0.048, 0.048], wall: 0.01, floor: 0.001}]}
  paper_ball:
    mass: 0.005
    friction: 0.7
    colour: *white
    finish: crumpled
    parts: [{shape: cylinder, radius: 0.014, height: 0.005}, {shape: sphere, at: [0, 0, 0.0005], radius: 0.025}]
  red_book: &book {mass: 0.25, friction: 0.4, colour: [0.6, 0.12, 0.12], finish: book, parts: [{shape: box, size: [0.11, 0.178, 0.026]}]}
  blue_book: {<<: *book, mass: 0.3, colour: [0.14, 0.24, 0.5], parts: [{shape: box, size: [0.11, 0.178, 0.032]}]}
  green_carton: &carton {mass: 0.07, friction: 0.4, colour: [0.2, 0.5, 0.28], finish: printed, parts: [{shape: box, size: [0.068, 0.125, 0.065]}]}  # of tea
  orange_carton: {<<: *carton, mass: 0.2, colour: [0.92, 0.46, 0.1], parts: [{shape: box, size: [0.055, 0.16, 0.045]}]}  # of biscuits

  # Containers
  grey_bin: &bin
    mass: 0.3
    colour: [0.4, 0.42, 0.45]
    finish: plastic
    parts: [{shape: vessel, height: 0.16, radii: [0.07, 0.09], wall: 0.003, floor: 0.006}]
  green_bin: {<<: *bin, colour: [0.16, 0.4, 0.26]}
  brown_box: &box {mass: 0.15, colour: [0.62, 0.44, 0.26], finish: cardboard, parts: [{shape: crate, size: [0.18, 0.26, 0.09], wall: 0.004}]}
  white_box: {<<: *box, mass: 0.12, colour: *white, parts: [{shape: crate, size: [0.17, 0.22, 0.07], wall: 0.004}]}
  blue_crate: &crate {mass: 0.4, colour: [0.16, 0.3, 0.55], finish: plastic, parts: [{shape: crate, size: [0.4, 0.3, 0.12], wall: 0.006}]}
  green_crate: {<<: *crate, mass: 0.3, colour: [0.2, 0.45, 0.3], parts: [{shape: crate, size: [0.34, 0.22, 0.1], wall: 0.006}]}

  # Mechanisms
  housing: {mass: 0.3, fixed: true, colour: [0.8, 0.8, 0.78], finish: plastic, parts: [{shape: box, size: [0.075, 0.075, 0.055]}]}
  red_button: &button  # it latches, so a press leaves a state; a video cannot show a force on something rigid
    mass: 0.02
    colour: *red
    finish: plastic
    slide: {axis: [0, 0, -1], range: [0, 0.012], friction: 3}
    parts:
      - {shape: cylinder, at: [0, 0, 0.055], radius: 0.011, height: 0.013, colour: *black}
      - {shape: cylinder, at: [0, 0, 0.068], radius: 0.02, height: 0.012}
  green_button: {<<: *button, colour: *green}
  yellow_button: {<<: *button, colour: *yellow}
  blue_button: {<<: *button, colour: *blue}
  cabinet:
    mass: 2
    fixed: true
    colour: [0.72, 0.58, 0.4]
    finish: wood
    parts: [{shape: crate, size: [0.24, 0.26, 0.1], wall: 0.008, open: -x}]
  blue_drawer: &drawer  # with a bar
    mass: 0.35
    colour: [0.25, 0.45, 0.68]
    finish: wood
    slide: {axis: [1, 0, 0], range: [-0.19, 0], friction: 2}
    parts:
      - &tray {shape: crate, at: [-0.006, 0, 0.009], size: [0.232, 0.24, 0.081], wall: 0.008}
      - {shape: capsules, points: [[-0.123, -0.048, 0.066], [-0.158, -0.048, 0.066]], radii: [0.004], colour: *steel, finish: metal}
      - {shape: capsules, points: [[-0.123, 0.048, 0.066], [-0.158, 0.048, 0.066]], radii: [0.004], colour: *steel, finish: metal}
      - {shape: capsules, name: handle, points: [[-0.158, -0.06, 0.066], [-0.158, 0.06, 0.066]], radii: [0.006], colour: *steel, finish: metal}
  white_drawer:  # with a knob
    <<: *drawer
    colour: *white
    parts:
      - *tray
      - {shape: capsules, points: [[-0.123, 0, 0.06], [-0.14, 0, 0.06]], radii: [0.006], colour: *black, finish: metal}
      - {shape: box, name: handle, at: [-0.148, 0, 0.046], size: [0.018, 0.028, 0.028], colour: *black, finish: metal}
  faucet:  # with its basin
    mass: 2
    fixed: true
    colour: *steel
    finish: metal
    parts:
      - {shape: cylinder, radius: 0.028, height: 0.008}
      - {shape: cylinder, at: [0, 0, 0.008], radius: 0.02, height: 0.152}
      - {shape: capsules, points: [[0, -0.01, 0.11], [0, -0.1, 0.13], [0, -0.12, 0.126], [0, -0.125, 0.114]], radii: [0.011, 0.011, 0.011]}
      - {shape: vessel, at: [0, -0.125, 0], height: 0.035, radii: [0.06, 0.085, 0.095], wall: 0.005, floor: 0.005, colour: *white, finish: ceramic}
  red_lever: &lever  # off at 0, where it lies over the spout
    mass: 0.08
    colour: *red
    finish: plastic
    hinge: {range: [-1.5, 0], friction: 0.15}
    stream: {at: [0, -0.125, -0.05], fall: 0.105, shut: [-0.3, 0]}
    parts:
      - {shape: cylinder, radius: 0.021, height: 0.036, colour: *steel, finish: metal}
      - {shape: box, at: [0, -0.078, 0.002], size: [0.014, 0.125, 0.034]}
  blue_lever: {<<: *lever, colour: *blue, hinge: {axis: [0, 0, -1], range: [-1.5, 0], friction: 0.15}}  # opens the other way

  # Cutting
  brown_sausage: &sausage  # bent, so that it does not roll
    mass: 0.08
    friction: 0.7
    colour: [0.56, 0.27, 0.14]
    finish: meat
    cuttable: true
    parts: [{shape: capsules, at: [0, 0, 0.013], points: [[-0.008, -0.065, 0], [0.004, -0.03, 0], [0.004, 0.03, 0], [-0.008, 0.065, 0]], radii: [0.013, 0.013, 0.013]}]
  red_sausage: {<<: *sausage, colour: [0.72, 0.2, 0.15]}
  white_sausage: {<<: *sausage, colour: [0.9, 0.84, 0.72]}
  cutting_board: {mass: 0.5, friction: 0.7, colour: [0.84, 0.68, 0.46], finish: wood, parts: [{shape: box, size: [0.16, 0.24, 0.012]}]}
  knife:  # it stands on its handle's flat underside, edge down
    mass: 0.09
    colour: *steel
    finish: metal
    blade: blade
    parts:
      - {shape: box, name: blade, at: [0.065, 0, 0], size: [0.13, 0.002, 0.036]}
      - {shape: box, name: handle, at: [-0.055, 0, 0], size: [0.11, 0.024, 0.03], colour: *black, finish: plastic}

  # Things that are long enough for two hands
  toothpaste_carton: {mass: 0.11, colour: [0.2, 0.55, 0.8], finish: printed, parts: [{shape: box, size: [0.045, 0.21, 0.035]}]}
  foil_carton: {mass: 0.12, colour: [0.8, 0.2, 0.16], finish: printed, parts: [{shape: box, size: [0.042, 0.3, 0.042]}]}
  carrot:
    mass: 0.1
    friction: 0.7
    colour: [0.93, 0.45, 0.1]
    finish: fruit
    parts: [{shape: capsules, points: [[-0.008, -0.1, 0.015], [0.003, -0.035, 0.015], [0.003, 0.035, 0.013], [-0.008, 0.1, 0.011]], radii: [0.015, 0.013, 0.011]}]

  # Laundry
  yellow_shirt: &shirt {cloth: {shape: shirt, size: [0.3, 0.34]}, mass: 0.035, friction: 1.0, colour: [0.93, 0.76, 0.2]}  # a baby's
  red_shirt: {<<: *shirt, colour: [0.75, 0.2, 0.2]}
  blue_shirt: {<<: *shirt, colour: [0.25, 0.45, 0.75]}
  orange_towel: &wide_towel {<<: *towel, cloth: {size: [0.34, 0.26], thickness: 0.005}, mass: 0.037, colour: [0.9, 0.5, 0.2]}
  purple_towel: {<<: *wide_towel, colour: [0.5, 0.35, 0.65]}
