format: 1
name: pull
description: Slide the object towards the arm's base.
camera: first
steps:
  - contact: {touching: [gripper, item]}
  - move: {moved: item, along: [-1, 0, 0], by: 0.03}
goal:
  all:
    - {moved: item, along: [-1, 0, 0], by: 0.03}
    - {stayed: item, axes: z, within: 0.02}
    - {touching: [item, table]}
    - not: {ever: {not: {touching: [item, table]}, hold: 0.3}}  # it may skip or tumble, but carrying is another task
    - not: {ever: {lifted: item, by: 0.03, hold: 0.3}}  # and so is rolling it along on its edge
    - {handled: item}
  hold: 0.5
reference: {not: {stayed: item, axes: x, within: 0.03}}
expert:
  - {push: item, by: [-0.07, 0]}
episodes:
  - number: 0
    first_frame: wm_inputs/pull/episode_000000.png
    prompt_file: wm_inputs/pull/episode_000000.txt
    joints: [-0.0175, -0.2742, 0.0103, -2.1743, 0.0037, 1.8796, 0.7869]
    objects:
      item: {model: cube, at: [0.5774, 0.2554]}
  - number: 1
    first_frame: wm_inputs/pull/episode_000001.png
    prompt_file: wm_inputs/pull/episode_000001.txt
    joints: [-0.0187, -0.2006, -0.0075, -2.1019, 0.001, 1.8969, 0.7684]
    objects:
      item: {model: cube, at: [0.6584, 0.217]}
  - number: 2
    first_frame: wm_inputs/pull/episode_000002.png
    prompt_file: wm_inputs/pull/episode_000002.txt
    joints: [-0.0206, -0.2752, 0.0176, -2.175, 0.0075, 1.8794, 0.7904]
    objects:
      item: {model: cube, at: [0.5746, 0.0447]}
  - number: 3
    first_frame: wm_inputs/pull/episode_000003.png
    prompt_file: wm_inputs/pull/episode_000003.txt
    joints: [-0.026, -0.2784, 0.0536, -2.1773, 0.0226, 1.8786, 0.7931]
    objects:
      item: {model: tape, at: [0.4505, -0.0567]}
  - number: 4
    first_frame: wm_inputs/pull/episode_000004.png
    prompt_file: wm_inputs/pull/episode_000004.txt
    joints: [-0.0215, -0.2588, 0.0526, -2.1589, 0.0226, 1.8815, 0.7953]
    objects:
      item: {model: tape, at: [0.6152, -0.0611]}
  - number: 5
    first_frame: wm_inputs/pull/episode_000005.png
    prompt_file: wm_inputs/pull/episode_000005.txt
    joints: [-0.0263, -0.2544, 0.0154, -2.1539, 0.0174, 1.8783, 0.7672]
    objects:
      item: {model: tape, at: [0.5768, 0.2207]}
  - number: 6
    first_frame: wm_inputs/pull/episode_000006.png
    prompt_file: wm_inputs/pull/episode_000006.txt
    joints: [-0.0207, -0.2044, 0.0197, -2.1032, 0.0101, 1.8796, 0.7896]
    objects:
      item: {model: box, at: [0.5805, 0.2165], yaw: 1.5708}
  - number: 7
    first_frame: wm_inputs/pull/episode_000007.png
    prompt_file: wm_inputs/pull/episode_000007.txt
    joints: [-0.0077, -0.2125, 0.0403, -2.1135, 0.0113, 1.8968, 0.806]
    objects:
      item: {model: box, at: [0.4483, 0.0835], yaw: 1.5708}
  - number: 8
    first_frame: wm_inputs/pull/episode_000008.png
    prompt_file: wm_inputs/pull/episode_000008.txt
    joints: [-0.0136, -0.2704, -0.0217, -2.17, -0.005, 1.8818, 0.7639]
    objects:
      item: {model: box, at: [0.5041, 0.2857], yaw: 3.1416}
  - number: 9
    first_frame: wm_inputs/pull/episode_000009.png
    prompt_file: wm_inputs/pull/episode_000009.txt
    joints: [-0.0137, -0.2424, 0.0141, -2.1414, 0.0056, 1.882, 0.792]
    objects:
      item: {model: box, at: [0.4998, -0.1716], yaw: 3.1416}
