# The human-hand scenes of RoboWM-Bench (Feng Jiang and co-authors, arXiv:2604.19092). The table top is at height 0,
# x runs away from the camera and y to the image's left. The camera, sizes and poses are model-labelled fits to its
# images: see results/placements.md. Masses are estimates for objects of these kinds.
format: 1
name: robowm-human
description: Real scenes with a human hand, from RoboWM-Bench.
assets: robowm
extractor: retarget
tasks: [pick_cube, pick_banana, push_button, put_on_plate, stack_cups, put_in_box, pour_water, open_drawer,
  put_in_drawer, fold_towel, cook, lift_box]

table: {height: 0, x: [0.0, 0.75], y: [-1.0, 0.3], colour: [0.85, 0.86, 0.88]}

arms:  # no real arm was there; they face the camera from beyond the table, where they reach furthest over it
  single: {at: [1.0, -0.42, 0], yaw: 3.1416, compliant: true, joints: [0, -0.6, 0, -2.0, 0, 1.4, 0.785]}
  left: {at: [0.95, -0.1, 0], yaw: 3.1416, compliant: true, joints: [0, -0.6, 0, -2.0, 0, 1.4, 0.785]}
  right: {at: [0.95, -0.68, 0], yaw: 3.1416, compliant: true, joints: [0, -0.6, 0, -2.0, 0, 1.4, 0.785]}

cameras:
  front:
    size: [1280, 720]
    focal: [750.46, 750.21]
    centre: [635.36, 359.25]
    position: [0.0638, -0.4062, 0.44]
    quat: [0.2905766, -0.6452169, 0.6531503, -0.2695461]

models:
  cube:  # wood
    mass: 0.018
    colour: [0.1, 0.5, 0.2]
    parts: [{shape: box, size: [0.0295, 0.0295, 0.0295]}]
  banana:  # a plastic one, with its stem at +x
    mass: 0.06
    colour: [0.92, 0.78, 0.15]
    parts:
      - shape: capsules
        at: [0, 0, 0.018]
        points:  # the thinner ends lie on the table too, so that it does not rock
          [[-0.08, -0.008, -0.002], [-0.066, -0.0033, -0.0024], [-0.04, 0.0042, 0], [-0.005, 0.009, 0],
           [0.03, 0.0057, 0], [0.058, -0.005, 0], [0.0714, -0.0154, -0.0018], [0.08, -0.05, 0]]
        radii: [0.0105, 0.0156, 0.0176, 0.018, 0.018, 0.0162, 0.0055]
  button:  # its cap is a dome, in three steps; it is the button of robowm-robot, and has that one's travel
    mass: 0.1
    spring: {part: cap, travel: [-0.003, 0.0055], force: 5}
    colour: [0.85, 0.85, 0.88]
    parts:
      - {shape: cylinder, radius: 0.0462, height: 0.012}
      - {shape: cylinder, at: [0, 0, 0.012], radius: 0.0405, height: 0.0165}
      - {shape: cylinder, name: cap, at: [0, 0, 0.0285], radius: 0.0373, height: 0.0097, colour: &yellow [0.9, 0.65, 0.15]}
      - {shape: cylinder, name: cap, at: [0, 0, 0.0382], radius: 0.029, height: 0.0045, colour: *yellow}
      - {shape: cylinder, name: cap, at: [0, 0, 0.0427], radius: 0.018, height: 0.0038, colour: *yellow}
  plate:  # paper
    mass: 0.012
    colour: [0.92, 0.92, 0.88]
    parts: [{shape: vessel, height: 0.012, radii: [0.064, 0.0943], wall: 0.002, floor: 0.003}]
  paper_cup:  # two of them nest
    mass: 0.008
    colour: [0.72, 0.66, 0.52]
    parts: [{shape: vessel, height: 0.098, radii: [0.027, 0.0393], wall: 0.0015, floor: 0.005}]
  stapler:  # its arm rises from the hinge at -x, in four steps
    mass: 0.15
    colour: [0.6, 0.62, 0.62]
    parts:
      - {shape: box, name: base, size: [0.128, 0.04, 0.011]}
      - {shape: box, name: arm, at: [-0.041, 0, 0.011], size: [0.03, 0.025, 0.023]}
      - {shape: box, name: arm, at: [-0.011, 0, 0.017], size: [0.03, 0.025, 0.025]}
      - {shape: box, name: arm, at: [0.018, 0, 0.026], size: [0.028, 0.025, 0.024]}
      - {shape: box, name: arm, at: [0.045, 0, 0.034], size: [0.026, 0.025, 0.023]}
  carton:
    mass: 0.1
    colour: [0.5, 0.4, 0.26]
    parts: [{shape: crate, size: [0.2375, 0.1622, 0.0833], wall: 0.004}]
  plastic_cup:
    mass: 0.045
    colour: [0.85, 0.87, 0.95]
    parts: [{shape: vessel, height: 0.0725, radii: [0.0235, 0.0322, 0.0353], wall: 0.0035, floor: 0.005}]
  brown_cup:  # paper, with a white foot below its sleeve
    mass: 0.016
    colour: [0.5, 0.38, 0.2]
    parts:
      - {shape: vessel, at: [0, 0, 0.009], height: 0.1057, radii: [0.0317, 0.0482], wall: 0.002, floor: 0.003}
      - {shape: cylinder, radius: 0.0305, height: 0.009, colour: [0.9, 0.9, 0.9]}
  water: {liquid: {particles: 80}, mass: 0.1}  # none is visible in the images; this fills the cup a little over half
  cabinet:
    mass: 0.7
    friction: 0.3
    fixed: true
    colour: [0.8, 0.78, 0.76]
    parts: [{shape: crate, size: [0.404, 0.274, 0.1425], wall: 0.01, open: -x}]
  drawer:  # clear plastic, with no handle; flush with the cabinet when shut
    mass: 0.35
    colour: [0.75, 0.77, 0.82]
    slide: {axis: [1, 0, 0], range: [-0.3, 0], friction: 1.0}
    parts: [{shape: crate, at: [-0.007, 0, 0.011], size: [0.39, 0.251, 0.117], wall: 0.006}]
  towel: {cloth: {size: [0.348, 0.217]}, mass: 0.03, friction: 1.0, colour: [0.65, 0.75, 0.85]}
  spatula:  # wood, lying flat
    mass: 0.05
    colour: [0.6, 0.47, 0.3]
    parts:
      - {shape: box, name: blade, at: [-0.073, 0, 0], size: [0.094, 0.071, 0.005]}
      - {shape: box, name: blade, at: [-0.015, 0, 0], size: [0.022, 0.05, 0.007]}
      - {shape: box, name: handle, at: [0.093, 0, 0], size: [0.194, 0.028, 0.009]}
  pan:  # aluminium
    mass: 0.25
    colour: [0.5, 0.54, 0.52]
    parts:
      - {shape: vessel, height: 0.02, radii: [0.083, 0.096], wall: 0.002, floor: 0.004}
      - shape: capsules
        name: handle
        points: [[0.102, 0, 0.016], [0.14, 0, 0.03], [0.178, 0, 0.039], [0.24, 0, 0.048]]
        radii: [0.0095, 0.011, 0.011]
  tray:  # cardboard
    mass: 0.15
    colour: [0.08, 0.08, 0.1]
    parts: [{shape: crate, size: [0.2122, 0.3396, 0.0585], wall: 0.004}]
