format: 1
name: push_button
description: Press the named button down until it latches.
camera: front
arms: [left]
prompts:
  short:
    - Press the {button}.
    - Push the {button} down.
  detailed:
    - The {actor} presses the {button} all the way down, then moves up again. The camera does not move.
    - The {actor} moves over the {button}, pushes it down until it latches and lifts away. The camera stays still.
steps:
  - contact: {touching: [gripper, button]}
  - press: &down {joint: button, within: [0.008, 0.02]}
goal: {all: [*down, {released: button}, {handled: button}], hold: 0.5}
expert:
  - press: button
vary:
  episodes: 8
  swap: [button, other]
  objects:
    housing: {models: [housing], anywhere: true}
    button: {models: &buttons [red_button, green_button, yellow_button, blue_button], with: housing}
    second_housing: {models: [housing], anywhere: true}
    other: {models: *buttons, with: second_housing}
