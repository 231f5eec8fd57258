# The scenes of `wmbench demo`, and a small example of a suite. Its first frames are rendered from this file.
format: 1
name: demo
description: Three rendered scenes for `wmbench demo`. Not a benchmark.
tasks: [pick, put_on_plate, discard_trash]

table: {height: 0.2, x: [0.2, 1.1], y: [-0.5, 0.6], colour: [0.5, 0.38, 0.27]}

cameras:
  side:
    size: [640, 360]
    focal: [390, 390]
    centre: [319.5, 179.5]
    position: [0.92, 0.85, 0.66]
    quat: [-0.18781, 0.24282, 0.75281, -0.58228]

models:
  cube:
    mass: 0.025
    colour: [0.95, 0.75, 0.1]
    parts: [{shape: box, size: [0.03, 0.03, 0.03]}]
  cup:
    mass: 0.04
    colour: [0.8, 0.25, 0.2]
    parts: [{shape: vessel, height: 0.09, radii: [0.028, 0.038], wall: 0.002, floor: 0.005}]
  plate:
    mass: 0.2
    colour: [0.92, 0.92, 0.95]
    parts: [{shape: vessel, height: 0.02, radii: [0.07, 0.1], wall: 0.004, floor: 0.006}]
  bin:
    mass: 0.5
    colour: [0.25, 0.5, 0.7]
    parts: [{shape: vessel, height: 0.14, radii: [0.065, 0.085], wall: 0.004, floor: 0.008}]
