# The example of docs/variation.md. x runs to the picture's right, and y away from the camera.
format: 1
name: tabletop
description: Two tasks in changing rooms, one factor at a time.
tasks: [pick, put_on_plate]
frames: frames

vary:
  one_at_a_time: true
  room: true
  light: true
  distractors: {count: [2, 3], alike: 1}
  start: true
  camera: true
  hands: true
  wording: true

table: {height: 0.2, x: [0.16, 0.99], y: [-0.42, 0.45], colour: [0.62, 0.54, 0.44]}
arms:
  left: {hand_at_tool: true, joints: [0, -0.5041, 0, -2.3355, 0, 1.8315, -0.7854]}
cameras:
  front:
    size: [1280, 720]
    focal: [760, 760]
    centre: [639.5, 359.5]
    position: [0.38, -1.08, 0.92]
    quat: [0.537300, -0.843391, 0, 0]

models:
  red_cube: &cube {mass: 0.04, colour: [0.78, 0.12, 0.1], finish: plastic, parts: [{shape: box, size: [0.04, 0.04, 0.04]}]}
  green_cube: {<<: *cube, colour: [0.12, 0.55, 0.22]}
  blue_cube: {<<: *cube, colour: [0.12, 0.28, 0.75]}
  yellow_cube: {<<: *cube, colour: [0.95, 0.76, 0.1]}
  purple_bar: &bar {mass: 0.08, colour: [0.42, 0.2, 0.62], finish: plastic, parts: [{shape: box, size: [0.035, 0.12, 0.03]}]}
  orange_bar: {<<: *bar, colour: [0.92, 0.46, 0.1]}
  black_bar: {<<: *bar, colour: [0.1, 0.1, 0.11]}
  steel_can: {mass: 0.05, colour: [0.78, 0.8, 0.82], finish: metal, parts: [{shape: cylinder, radius: 0.026, height: 0.07}]}
  teal_cup:
    mass: 0.03
    colour: [0.08, 0.55, 0.58]
    finish: plastic
    parts: [{shape: vessel, height: 0.075, radii: [0.026, 0.046], wall: 0.0025, floor: 0.004}]
  white_plate: &plate
    mass: 0.25
    colour: [0.93, 0.93, 0.92]
    finish: ceramic
    parts: [{shape: vessel, height: 0.018, radii: [0.07, 0.09], wall: 0.004, floor: 0.006}]
  pink_plate: {<<: *plate, colour: [0.9, 0.58, 0.64]}
