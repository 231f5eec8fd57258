# The robot scenes of RoboWM-Bench (Feng Jiang and co-authors, arXiv:2604.19092), in the arm's base frame.
# Sizes follow its object models. Cameras, the table's height and most positions are model-labelled fits to its
# images; a position marked "published" could not be fitted, and is the reference's own.
format: 1
name: robowm-robot
description: Real Franka scenes from RoboWM-Bench.
assets: robowm
extractor: idm
tasks: [pick, put_on_plate, discard_trash, put_in_drawer, push_button, close_drawer, pull, push]

table: {height: 0.195, x: [0.1378, 1.1378], y: [-0.4061, 0.7639]}

cameras:  # the camera was turned by 0.66 degrees between two groups of recordings
  first:
    size: [1280, 720]
    focal: [645.08, 645.08]
    centre: [647.89, 374.87]
    position: [0.16111, 0.78309, 0.66844]
    quat: [0.0821127, -0.2418894, 0.8192035, -0.5134711]
  second:
    size: [1280, 720]
    focal: [645.08, 645.08]
    centre: [647.89, 374.87]
    position: [0.16111, 0.78309, 0.66844]
    quat: [0.0870607, -0.2443278, 0.8189879, -0.5118429]

# The reference gives no masses but the drawer's. These are its meshes' volumes at the density of water.
models:
  white_low:  # cups are hollow, because the real arm pinches their rims
    mass: 0.044
    colour: [0.9, 0.9, 0.92]
    parts: [{shape: vessel, height: 0.07, radii: [0.0245, 0.0318, 0.035], wall: 0.003, floor: 0.006}]
  white_high:
    mass: 0.033
    colour: [0.9, 0.9, 0.92]
    parts: [{shape: vessel, height: 0.0974, radii: [0.0266, 0.035], wall: 0.0018, floor: 0.0037}]
  brown_cup:
    mass: 0.04
    colour: [0.55, 0.36, 0.2]
    parts: [{shape: vessel, height: 0.11, radii: [0.03, 0.0428], wall: 0.0015, floor: 0.008}]
  green_cup:
    mass: 0.05
    colour: [0.45, 0.65, 0.5]
    parts:
      - {shape: vessel, at: [-0.003, 0, 0], height: 0.0646, radii: [0.036, 0.047, 0.051], wall: 0.003, floor: 0.0032}
      - {shape: box, name: handle, at: [0.063, 0, 0.0282], size: [0.027, 0.016, 0.036]}
  trash_can:
    mass: 0.609
    colour: [0.8, 0.75, 0.6]
    parts: [{shape: vessel, height: 0.215, radii: [0.081, 0.105], wall: 0.004, floor: 0.0135}]
  white_plate:
    mass: 0.066
    colour: [0.92, 0.9, 0.92]
    parts: [{shape: vessel, height: 0.0252, radii: [0.05, 0.09], wall: 0.003, floor: 0.0085}]
  brown_plate:
    mass: 0.187
    colour: [0.6, 0.45, 0.3]
    parts: [{shape: vessel, height: 0.0313, radii: [0.08, 0.113], wall: 0.004, floor: 0.0058}]
  cube:
    mass: 0.024
    colour: [0.9, 0.7, 0.1]
    parts: [{shape: box, size: [0.029, 0.029, 0.029]}]
  box:
    mass: 0.591
    colour: [0.6, 0.45, 0.3]
    parts: [{shape: box, size: [0.137, 0.0736, 0.068]}]
  tape:
    mass: 0.373
    colour: [0.9, 0.9, 0.88]
    parts: [{shape: cylinder, radius: 0.07, height: 0.0393}]
  banana:
    mass: 0.138
    colour: [0.92, 0.78, 0.25]
    parts:
      - shape: capsules
        at: [0, 0, 0.018]
        points:  # the thinner ends lie on the table too
          [[0.072, -0.01, -0.002], [0.038, 0.005, 0], [-0.005, 0.012, 0], [-0.042, 0.009, 0], [-0.07, -0.003, -0.002]]
        radii: [0.016, 0.018, 0.018, 0.016]
  # The cap's end stop is where the real logs stop, and it rests at the height that the reference publishes.
  button:
    mass: 0.204
    spring: {part: cap, travel: [-0.003, 0.0055], force: 5}
    colour: [0.85, 0.85, 0.88]
    parts:
      - {shape: cylinder, radius: 0.045, height: 0.012}
      - {shape: cylinder, at: [0, 0, 0.012], radius: 0.0405, height: 0.015}
      - {shape: cylinder, name: cap, at: [0, 0, 0.027], radius: 0.0355, height: 0.0199, colour: [0.95, 0.55, 0.25]}
  cabinet:
    mass: 0.5
    fixed: true
    colour: [0.75, 0.68, 0.65]
    parts: [{shape: crate, size: [0.37, 0.26, 0.15], wall: 0.009, open: -x}]
  tray:
    mass: 0.2
    colour: [0.7, 0.7, 0.75]
    slide: {axis: [1, 0, 0], range: [-0.25, 0], friction: 1.0}
    parts:
      - {shape: crate, at: [0, 0, 0.0098], size: [0.3626, 0.2414, 0.1237], wall: 0.004}
      - {shape: box, name: front, at: [-0.1793, 0, 0.1335], size: [0.004, 0.2414, 0.0064]}
