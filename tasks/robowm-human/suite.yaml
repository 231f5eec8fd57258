# The human-hand scenes of RoboWM-Bench (Feng Jiang and co-authors, arXiv:2604.19092). The table top is at height 0, x
# runs away from the camera and y to the image's left. The camera, the sizes and the poses are model-labelled fits to its
# images: see results/placements.md. Masses are estimates for objects of these kinds.
format: 1
name: robowm-human
description: Real scenes with a human hand, from RoboWM-Bench.
assets: robowm
extractor: retarget
tasks: [pick_cube, pick_banana, push_button, put_on_plate, stack_cups, put_in_box, pour_water, open_drawer,
  put_in_drawer, fold_towel, cook, lift_box]

table: {height: 0, x: [0.0, 0.75], y: [-1.0, 0.3], colour: [0.85, 0.86, 0.88]}

arms:
  single: {at: [0.42, 0.15, 0], yaw: -1.5708, compliant: true, joints: [0, -0.6, 0, -2.0, 0, 1.4, 0.785]}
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
  cube:
    mass: 0.018
    colour: [0.1, 0.5, 0.2]
    parts: [{shape: box, size: [0.03, 0.03, 0.03]}]
  banana:
    mass: 0.06
    colour: [0.92, 0.78, 0.15]
    parts:
      - shape: capsules
        at: [0, 0, 0.017]
        points: [[-0.078, -0.01, -0.004], [-0.045, 0.003, 0], [0, 0.009, 0], [0.042, 0.004, 0], [0.075, -0.012, -0.002]]
        radii: [0.013, 0.017, 0.017, 0.015]
  button:
    mass: 0.1
    colour: [0.85, 0.85, 0.88]
    parts:
      - {shape: cylinder, radius: 0.045, height: 0.022}
      - {shape: cylinder, name: cap, at: [0, 0, 0.022], radius: 0.037, height: 0.018, colour: [0.9, 0.65, 0.15]}
  plate:
    mass: 0.012
    colour: [0.92, 0.92, 0.88]
    parts: [{shape: vessel, height: 0.015, radii: [0.065, 0.091], wall: 0.002, floor: 0.003}]
  paper_cup:
    mass: 0.008
    colour: [0.72, 0.66, 0.52]
    parts: [{shape: vessel, height: 0.092, radii: [0.027, 0.039], wall: 0.0015, floor: 0.005}]
  stapler:
    mass: 0.15
    colour: [0.6, 0.62, 0.62]
    parts: [{shape: box, size: [0.125, 0.03, 0.047]}]
  carton:
    mass: 0.1
    colour: [0.5, 0.4, 0.26]
    parts: [{shape: crate, size: [0.231, 0.162, 0.085], wall: 0.004}]
  plastic_cup:
    mass: 0.03
    colour: [0.85, 0.87, 0.95]
    parts: [{shape: vessel, height: 0.071, radii: [0.025, 0.0346], wall: 0.002, floor: 0.004}]
  brown_cup:
    mass: 0.014
    colour: [0.5, 0.38, 0.2]
    parts: [{shape: vessel, height: 0.106, radii: [0.035, 0.0487], wall: 0.0015, floor: 0.006}]
  cabinet:
    mass: 0.7
    fixed: true
    colour: [0.8, 0.78, 0.76]
    parts: [{shape: crate, size: [0.37, 0.27, 0.142], wall: 0.008, open: -x}]
  drawer:
    mass: 0.35
    colour: [0.75, 0.77, 0.82]
    slide: {axis: [1, 0, 0], range: [-0.25, 0], friction: 1.0}
    parts: [{shape: crate, at: [-0.005, 0, 0.009], size: [0.36, 0.245, 0.121], wall: 0.004}]
  spatula:
    mass: 0.05
    colour: [0.6, 0.47, 0.3]
    parts:
      - {shape: box, name: blade, at: [-0.05, 0, 0], size: [0.1, 0.07, 0.006]}
      - {shape: box, name: handle, at: [0.09, 0, 0], size: [0.18, 0.026, 0.012]}
  pan:
    mass: 0.3
    colour: [0.5, 0.54, 0.52]
    parts:
      - {shape: vessel, height: 0.02, radii: [0.08, 0.095], wall: 0.003, floor: 0.005}
      - {shape: capsules, name: handle, points: [[0.1, 0, 0.022], [0.26, 0, 0.035]], radii: [0.01]}
  tray:
    mass: 0.25
    colour: [0.08, 0.08, 0.1]
    parts: [{shape: crate, size: [0.21, 0.334, 0.0585], wall: 0.004}]
  towel: {cloth: {size: [0.336, 0.214]}, mass: 0.03}
  water: {liquid: {}, mass: 0.05}
