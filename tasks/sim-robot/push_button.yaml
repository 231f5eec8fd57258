format: 1
name: push_button
description: Press the button down until it latches.
camera: front
arms: [left]
prompt: >-
  The {actor} presses the {button} all the way down, then moves up again.
  The camera does not move.
steps:
  - contact: {touching: [gripper, button]}
  - press: &down {joint: button, within: [0.01, 0.03]}
goal: {all: [*down, {released: button}, {handled: button}], hold: 0.5}
expert:
  - press: button
vary:
  episodes: 20
  objects:
    housing: {models: [housing], x: [0.48, 0.7], y: [-0.12, 0.04], yaw: [-0.5, 0.5]}
    button: {models: [red_button, green_button, yellow_button], with: housing}
