format: 1
name: put_on_plate
description: Stand the cup on the plate and let go.
camera: second
steps:
  - contact: {touching: [gripper, item]}
  - lift: {lifted: item, by: 0.02}
  - place: {resting_on: [item, plate]}
goal:
  all:
    - ever: {all: [{grasped: item}, {lifted: item, by: 0.01}], hold: 0.1}
    - {resting_on: [item, plate]}
    - {released: item}
    - {upright: item, within: 0.5236}
    - {touching: [plate, table]}
  hold: 0.5
reference: {near: [item, plate], within: 0.15}
expert:
  - grasp: item
  - {put: item, to: plate}
episodes:
  - number: 0
    first_frame: wm_inputs/put_on_plate/episode_000000.png
    prompt_file: wm_inputs/put_on_plate/episode_000000.txt
    joints: [-0.0051, -0.2677, 0.0387, -2.1749, 0.0074, 1.8833, 0.8079]
    objects:
      item: {model: white_high, at: [0.4139, 0.0819]}
      plate: {model: white_plate, at: [0.5302, 0.3383]}
  - number: 1
    first_frame: wm_inputs/put_on_plate/episode_000001.png
    prompt_file: wm_inputs/put_on_plate/episode_000001.txt
    joints: [-0.0232, -0.2641, 0.0196, -2.1631, 0.006, 1.8777, 0.7897]
    objects:
      item: {model: white_high, at: [0.7013, 0.0374]}
      plate: {model: white_plate, at: [0.5303, 0.3384]}
  - number: 2
    first_frame: wm_inputs/put_on_plate/episode_000002.png
    prompt_file: wm_inputs/put_on_plate/episode_000002.txt
    joints: [-0.019, -0.2695, 0.0053, -2.1678, 0.0006, 1.8767, 0.7839]
    objects:
      item: {model: white_high, at: [0.2918, -0.0593]}
      plate: {model: white_plate, at: [0.5302, 0.3383]}
  - number: 3
    first_frame: wm_inputs/put_on_plate/episode_000003.png
    prompt_file: wm_inputs/put_on_plate/episode_000003.txt
    joints: [-0.0215, -0.2376, 0.0035, -2.1363, 0.0023, 1.8744, 0.7749]
    objects:
      item: {model: white_high, at: [0.6161, -0.1022]}
      plate: {model: white_plate, at: [0.5304, 0.338]}
  - number: 4
    first_frame: wm_inputs/put_on_plate/episode_000004.png
    prompt_file: wm_inputs/put_on_plate/episode_000004.txt
    joints: [-0.0182, -0.264, -0.002, -2.1623, 0.0001, 1.8742, 0.7739]
    objects:
      item: {model: brown_cup, at: [0.6971, 0.183]}
      plate: {model: white_plate, at: [0.5299, 0.3385]}
  - number: 5
    first_frame: wm_inputs/put_on_plate/episode_000005.png
    prompt_file: wm_inputs/put_on_plate/episode_000005.txt
    joints: [-0.0114, -0.2237, 0.0327, -2.1229, 0.0108, 1.8836, 0.7947]
    objects:
      item: {model: brown_cup, at: [0.3355, 0.2956]}
      plate: {model: brown_plate, at: [0.7187, 0.0463]}
  - number: 6
    first_frame: wm_inputs/put_on_plate/episode_000006.png
    prompt_file: wm_inputs/put_on_plate/episode_000006.txt
    prompt_corrections: {small white cube: brown paper cup, white cube: cup}
    joints: [-0.0177, -0.2881, 0.0278, -2.1875, 0.0136, 1.8785, 0.7897]
    objects:
      item: {model: brown_cup, at: [0.4519, 0.0119]}
      plate: {model: brown_plate, at: [0.7344, 0.0468]}
  - number: 7
    first_frame: wm_inputs/put_on_plate/episode_000007.png
    prompt_file: wm_inputs/put_on_plate/episode_000007.txt
    joints: [-0.0176, -0.2074, 0.0029, -2.1097, 0.0095, 1.8982, 0.77]
    objects:
      item: {model: brown_cup, at: [0.7009, 0.2523]}
      plate: {model: brown_plate, at: [0.7349, 0.0468]}
  - number: 8
    first_frame: wm_inputs/put_on_plate/episode_000008.png
    prompt_file: wm_inputs/put_on_plate/episode_000008.txt
    joints: [-0.0548, -0.2881, 0.0288, -2.1877, 0.01, 1.8798, 0.7632]
    objects:
      item: {model: green_cup, at: [0.3795, 0.3906], yaw: 1.5708}
      plate: {model: brown_plate, at: [0.7342, 0.0469]}
  - number: 9
    first_frame: wm_inputs/put_on_plate/episode_000009.png
    prompt_file: wm_inputs/put_on_plate/episode_000009.txt
    joints: [-0.0269, -0.2545, 0.0289, -2.1541, -0.0065, 1.8788, 0.7944]
    objects:
      item: {model: green_cup, at: [0.6246, 0.2515], yaw: 1.5708}
      plate: {model: brown_plate, at: [0.7341, 0.0468]}
