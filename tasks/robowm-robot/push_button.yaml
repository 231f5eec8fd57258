format: 1
name: push_button
description: Press down on the button's cap.
aliases: [button]
camera: first
steps:
  - contact: {touching: [gripper, button]}
  - press: {pressed: button, part: cap, force: 2}
goal:
  all:
    - ever: {all: [{pressed: button, part: cap, force: 2}, {stayed: button, within: 0.02}], hold: 0.04}
    - {stayed: button, within: 0.05}
    - {upright: button, within: 0.5236}
    - {touching: [button, table]}
    - {handled: button}
  hold: 0.5
reference: {touching: [robot, anything], force: 0.5}
expert:
  - {press: button, part: cap}
episodes:
  - number: 0
    first_frame: wm_inputs/push_button/episode_000000.png
    prompt_file: wm_inputs/push_button/episode_000000.txt
    joints: [-0.021, -0.2592, 0.0154, -2.1596, 0.0052, 1.8808, 0.7885]
    objects:
      button: {model: button, at: [0.498, 0.1473]}
  - number: 1
    first_frame: wm_inputs/push_button/episode_000001.png
    prompt_file: wm_inputs/push_button/episode_000001.txt
    joints: [-0.0203, -0.2178, 0.0382, -2.1167, 0.0112, 1.8774, 0.7933]
    objects:
      button: {model: button, at: [0.5766, 0.0429]}
  - number: 2
    first_frame: wm_inputs/push_button/episode_000002.png
    prompt_file: wm_inputs/push_button/episode_000002.txt
    joints: [-0.0238, -0.2926, -0.0044, -2.1915, 0.0002, 1.8796, 0.7683]
    objects:
      button: {model: button, at: [0.4103, -0.0613]}
  - number: 3
    first_frame: wm_inputs/push_button/episode_000003.png
    prompt_file: wm_inputs/push_button/episode_000003.txt
    joints: [-0.0181, -0.2767, -0.0129, -2.1762, -0.0082, 1.8787, 0.7683]
    objects:
      button: {model: button, at: [0.6607, 0.1078]}
  - number: 4
    first_frame: wm_inputs/push_button/episode_000004.png
    prompt_file: wm_inputs/push_button/episode_000004.txt
    joints: [-0.0286, -0.2135, 0.0136, -2.1115, 0.0001, 1.875, 0.7822]
    objects:
      button: {model: button, at: [0.5374, 0.2489]}
