format: 1
name: push
description: Slide the object away from the arm's base.
camera: first
steps:
  - contact: {touching: [gripper, item]}
  - move: {moved: item, along: [1, 0, 0], by: 0.03}
goal:
  all:
    - {moved: item, along: [1, 0, 0], by: 0.03}
    - {stayed: item, axes: z, within: 0.02}
    - {touching: [item, table]}
    - not: {ever: {not: {touching: [item, table]}, hold: 0.3}}  # it may skip or tumble, but carrying is another task
    - not: {ever: {lifted: item, by: 0.03, hold: 0.3}}  # and so is rolling it along on its edge
    - {handled: item}
  hold: 0.5
reference: {not: {stayed: item, axes: x, within: 0.03}}
expert:
  - {push: item, by: [0.07, 0]}
episodes:
  - number: 0
    first_frame: wm_inputs/push/episode_000000.png
    prompt_file: wm_inputs/push/episode_000000.txt
    joints: [-0.0227, -0.2354, 0.0561, -2.135, 0.0136, 1.8782, 0.8062]
    objects:
      item: {model: cube, at: [0.5783, 0.2548]}
  - number: 1
    first_frame: wm_inputs/push/episode_000001.png
    prompt_file: wm_inputs/push/episode_000001.txt
    joints: [-0.0339, -0.2894, 0.0279, -2.1886, 0.0058, 1.8792, 0.7885]
    objects:
      item: {model: cube, at: [0.6572, 0.1818]}
  - number: 2
    first_frame: wm_inputs/push/episode_000002.png
    prompt_file: wm_inputs/push/episode_000002.txt
    joints: [-0.0262, -0.216, 0.0412, -2.114, 0.0118, 1.8787, 0.7915]
    objects:
      item: {model: cube, at: [0.5757, 0.0449]}
  - number: 3
    first_frame: wm_inputs/push/episode_000003.png
    prompt_file: wm_inputs/push/episode_000003.txt
    joints: [-0.0252, -0.2499, 0.055, -2.1492, 0.0152, 1.8785, 0.8006]
    objects:
      item: {model: tape, at: [0.4553, -0.0563]}
  - number: 4
    first_frame: wm_inputs/push/episode_000004.png
    prompt_file: wm_inputs/push/episode_000004.txt
    joints: [-0.0201, -0.2593, -0.0054, -2.1597, 0.0028, 1.8797, 0.7645]
    objects:
      item: {model: tape, at: [0.6142, -0.0596]}
  - number: 5
    first_frame: wm_inputs/push/episode_000005.png
    prompt_file: wm_inputs/push/episode_000005.txt
    joints: [-0.0178, -0.209, 0.0274, -2.1102, 0.0198, 1.8944, 0.776]
    objects:
      item: {model: tape, at: [0.5773, 0.2213]}
  - number: 6
    first_frame: wm_inputs/push/episode_000006.png
    prompt_file: wm_inputs/push/episode_000006.txt
    joints: [-0.0245, -0.2508, 0.0295, -2.1502, 0.011, 1.8783, 0.7906]
    objects:
      item: {model: box, at: [0.5791, 0.2185], yaw: 1.5708}
  - number: 7
    first_frame: wm_inputs/push/episode_000007.png
    prompt_file: wm_inputs/push/episode_000007.txt
    joints: [-0.0299, -0.2205, 0.0289, -2.1199, 0.0112, 1.8803, 0.7901]
    objects:
      item: {model: box, at: [0.4477, 0.0915], yaw: 1.5708}
  - number: 8
    first_frame: wm_inputs/push/episode_000008.png
    prompt_file: wm_inputs/push/episode_000008.txt
    joints: [-0.0204, -0.2279, 0.0382, -2.1306, 0.0136, 1.898, 0.7917]
    objects:
      item: {model: box, at: [0.4994, 0.2847], yaw: 3.1416}
  - number: 9
    first_frame: wm_inputs/push/episode_000009.png
    prompt_file: wm_inputs/push/episode_000009.txt
    joints: [-0.0303, -0.2332, 0.0155, -2.1331, 0.0068, 1.8772, 0.7762]
    objects:
      item: {model: box, at: [0.4996, -0.1696], yaw: 3.1416}
