format: 1
name: discard_trash
description: Drop the object into the bin.
camera: second
steps:
  - contact: {touching: [gripper, item]}
  - lift: {lifted: item, by: 0.1}
  - place: {all: [{inside: [item, bin]}, {released: item}]}
goal:
  all:
    - ever: {all: [{grasped: item}, {lifted: item, by: 0.01}], hold: 0.1}
    - {inside: [item, bin]}
    - {released: item}
    - {upright: bin, within: 0.5236}
    - {touching: [bin, table]}
  hold: 0.5
reference: {near: [item, bin], within: 0.15}
expert:
  - grasp: item
  - {put: item, to: bin}
objects:
  bin: {model: trash_can, at: [0.752, 0.04]}  # published
episodes:
  - number: 0
    first_frame: wm_inputs/discard_trash/episode_000000.png
    prompt_file: wm_inputs/discard_trash/episode_000000.txt
    joints: [-0.0247, -0.2514, -0.0028, -2.1531, -0.0013, 1.8937, 0.7663]
    objects:
      item: {model: cube, at: [0.6189, 0.2182]}
  - number: 1
    first_frame: wm_inputs/discard_trash/episode_000001.png
    prompt_file: wm_inputs/discard_trash/episode_000001.txt
    joints: [-0.0275, -0.2029, 0.0485, -2.1016, 0.0141, 1.8874, 0.7904]
    objects:
      item: {model: cube, at: [0.3719, 0.12]}
  - number: 2
    first_frame: wm_inputs/discard_trash/episode_000002.png
    prompt_file: wm_inputs/discard_trash/episode_000002.txt
    joints: [-0.0265, -0.2313, 0.0557, -2.1318, 0.0116, 1.8871, 0.8024]
    objects:
      item: {model: cube, at: [0.4535, -0.0933]}
  - number: 3
    first_frame: wm_inputs/discard_trash/episode_000003.png
    prompt_file: wm_inputs/discard_trash/episode_000003.txt
    joints: [-0.0163, -0.2521, 0.0411, -2.1522, 0.0096, 1.8856, 0.7985]
    objects:
      item: {model: brown_cup, at: [0.3292, -0.1202]}
  - number: 4
    first_frame: wm_inputs/discard_trash/episode_000004.png
    prompt_file: wm_inputs/discard_trash/episode_000004.txt
    prompt_corrections: {white cube: brown paper cup, the cube: the cup}
    joints: [-0.0368, -0.2657, 0.0027, -2.1677, -0.0083, 1.892, 0.766]
    objects:
      item: {model: brown_cup, at: [0.7401, 0.217]}
  - number: 5
    first_frame: wm_inputs/discard_trash/episode_000005.png
    prompt_file: wm_inputs/discard_trash/episode_000005.txt
    joints: [-0.0777, -0.1875, 0.0936, -2.0851, -0.001, 1.8823, 0.8105]
    objects:
      item: {model: brown_cup, at: [0.4953, 0.2556]}
  - number: 6
    first_frame: wm_inputs/discard_trash/episode_000006.png
    prompt_file: wm_inputs/discard_trash/episode_000006.txt
    joints: [-0.0197, -0.2285, 0.0251, -2.1299, 0.0123, 1.8919, 0.7913]
    objects:
      item: {model: brown_cup, at: [0.5315, -0.1294]}
  - number: 7
    first_frame: wm_inputs/discard_trash/episode_000007.png
    prompt_file: wm_inputs/discard_trash/episode_000007.txt
    joints: [-0.0076, -0.1895, -0.0277, -2.0875, -0.0055, 1.8871, 0.7625]
    objects:
      item: {model: white_high, at: [0.6617, 0.3567]}
  - number: 8
    first_frame: wm_inputs/discard_trash/episode_000008.png
    prompt_file: wm_inputs/discard_trash/episode_000008.txt
    joints: [-0.083, -0.2831, 0.0801, -2.1836, 0.0201, 1.8896, 0.7684]
    objects:
      item: {model: white_high, at: [0.4552, 0.0402]}
  - number: 9
    first_frame: wm_inputs/discard_trash/episode_000009.png
    prompt_file: wm_inputs/discard_trash/episode_000009.txt
    joints: [-0.0299, -0.2842, 0.0018, -2.1843, 0.001, 1.8832, 0.767]
    objects:
      item: {model: white_high, at: [0.3347, 0.2917]}
