format: 1
name: pick
description: Pick the object up and hold it.
camera: first
steps:
  - contact: {touching: [gripper, item]}
  - lift: {lifted: item, by: 0.05}
goal:
  all: [{lifted: item, by: 0.05}, {grasped: item}]
  hold: 0.5
reference: {not: {stayed: item, axes: z, within: 0.05}}
expert:
  - grasp: item
  - lift: item
episodes:
  - number: 0
    first_frame: wm_inputs/pick/episode_000000.png
    prompt_file: wm_inputs/pick/episode_000000.txt
    joints: [-0.0199, -0.2344, 0.0513, -2.1353, 0.0123, 1.8898, 0.8042]
    objects:
      item: {model: white_low, at: [0.5416, 0.3595]}
  - number: 1
    first_frame: wm_inputs/pick/episode_000001.png
    prompt_file: wm_inputs/pick/episode_000001.txt
    joints: [-0.0334, -0.2895, -0.0002, -2.1889, -0.0015, 1.8792, 0.7652]
    objects:
      item: {model: white_low, at: [0.4553, 0.1873]}
  - number: 2
    first_frame: wm_inputs/pick/episode_000002.png
    prompt_file: wm_inputs/pick/episode_000002.txt
    joints: [-0.0207, -0.2868, 0.0297, -2.1869, 0.0092, 1.8808, 0.7919]
    objects:
      item: {model: white_low, at: [0.7421, 0.0758]}
  - number: 3
    first_frame: wm_inputs/pick/episode_000003.png
    prompt_file: wm_inputs/pick/episode_000003.txt
    joints: [-0.0197, -0.21, 0.0424, -2.1093, 0.011, 1.8787, 0.796]
    objects:
      item: {model: white_high, at: [0.4898, -0.1673]}
  - number: 4
    first_frame: wm_inputs/pick/episode_000004..png
    prompt_file: wm_inputs/pick/episode_000004..txt
    prompt_corrections: {white cube: white cup}
    joints: [-0.0222, -0.2725, -0.01, -2.1725, 0.0006, 1.8803, 0.7583]
    objects:
      item: {model: white_high, at: [0.6983, -0.1401]}
  - number: 5
    first_frame: wm_inputs/pick/episode_000005.png
    prompt_file: wm_inputs/pick/episode_000005.txt
    joints: [-0.0175, -0.2313, 0.0065, -2.1316, 0.0122, 1.8796, 0.7678]
    objects:
      item: {model: white_high, at: [0.7027, 0.0734]}
  - number: 6
    first_frame: wm_inputs/pick/episode_000006.png
    prompt_file: wm_inputs/pick/episode_000006.txt
    joints: [-0.0292, -0.2889, 0.0257, -2.1882, 0.009, 1.8792, 0.7881]
    objects:
      item: {model: banana, at: [0.6584, 0.2595], yaw: -1.607}
  - number: 7
    first_frame: wm_inputs/pick/episode_000007.png
    prompt_file: wm_inputs/pick/episode_000007.txt
    joints: [-0.0375, -0.2159, 0.0302, -2.1148, 0.0123, 1.8858, 0.7689]
    objects:
      item: {model: banana, at: [0.4487, 0.1953], yaw: 3.044}
  - number: 8
    first_frame: wm_inputs/pick/episode_000008.png
    prompt_file: wm_inputs/pick/episode_000008.txt
    joints: [-0.0261, -0.2419, 0.0138, -2.1445, 0.0019, 1.8965, 0.7842]
    objects:
      item: {model: brown_cup, at: [0.5741, 0.1882]}
  - number: 9
    first_frame: wm_inputs/pick/episode_000009.png
    prompt_file: wm_inputs/pick/episode_000009.txt
    joints: [-0.022, -0.232, 0.0525, -2.1319, 0.0129, 1.8818, 0.8037]
    objects:
      item: {model: brown_cup, at: [0.3699, 0.0836]}
