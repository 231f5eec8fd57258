format: 1
name: put_in_drawer
description: Put the object into the open drawer, then push the drawer shut.
camera: first
steps:
  - contact: {touching: [gripper, item]}
  - lift: {lifted: item, by: 0.05}
  - above: {above: [item, drawer]}
  - in: {inside: [item, drawer]}
  - closed: {joint: drawer, within: [-0.05, 0.01]}
goal:
  all:
    - ever: {all: [{grasped: item}, {lifted: item, by: 0.01}], hold: 0.1}
    - {inside: [item, drawer]}
    - {released: item}
    - {joint: drawer, within: [-0.05, 0.01]}
  hold: 0.5
reference:
  all:
    - {joint: drawer, within: [-0.05, 0.01]}
    - any: [{over: [item, drawer]}, {over: [item, cabinet]}]
expert:
  - grasp: item
  - {put: item, to: drawer}
  - {push: drawer, to: 0}
objects:
  cabinet: {model: cabinet, at: [0.803, 0.092]}
  drawer: {model: tray, at: [0.803, 0.092], joint: -0.16}
episodes:
  - number: 0
    first_frame: wm_inputs/put_in_drawer/episode_000000.png
    prompt_file: wm_inputs/put_in_drawer/episode_000000.txt
    joints: [-0.0282, -0.276, 0.006, -2.1759, 0.0055, 1.8797, 0.7686]
    objects:
      item: {model: banana, at: [0.4151, 0.331], yaw: -1.638}
  - number: 1
    first_frame: wm_inputs/put_in_drawer/episode_000001.png
    prompt_file: wm_inputs/put_in_drawer/episode_000001.txt
    joints: [-0.027, -0.2041, -0.0032, -2.1068, 0.0029, 1.8978, 0.7661]
    objects:
      item: {model: banana, at: [0.2788, 0.1667], yaw: 3.031}
  - number: 2
    first_frame: wm_inputs/put_in_drawer/episode_000002.png
    prompt_file: wm_inputs/put_in_drawer/episode_000002.txt
    joints: [-0.0152, -0.2597, -0.0107, -2.1601, -0.0009, 1.8806, 0.7687]
    objects:
      item: {model: banana, at: [0.567, 0.4009], yaw: 2.992}
  - number: 3
    first_frame: wm_inputs/put_in_drawer/episode_000003.png
    prompt_file: wm_inputs/put_in_drawer/episode_000003.txt
    joints: [-0.0158, -0.2034, 0.0337, -2.1058, 0.0105, 1.8983, 0.7931]
    objects:
      item: {model: banana, at: [0.372, -0.205], yaw: 3.1416}  # published
  - number: 4
    first_frame: wm_inputs/put_in_drawer/episode_000004.png
    prompt_file: wm_inputs/put_in_drawer/episode_000004.txt
    joints: [-0.024, -0.2844, 0.0299, -2.1844, 0.0002, 1.8804, 0.793]
    objects:
      item: {model: banana, at: [0.5304, 0.4089], yaw: 3.042}
  - number: 5
    first_frame: wm_inputs/put_in_drawer/episode_000005.png
    prompt_file: wm_inputs/put_in_drawer/episode_000005.txt
    joints: [-0.0201, -0.2851, 0.042, -2.185, 0.012, 1.8806, 0.7946]
    objects:
      item: {model: cube, at: [0.3338, 0.2284]}
  - number: 6
    first_frame: wm_inputs/put_in_drawer/episode_000006.png
    prompt_file: wm_inputs/put_in_drawer/episode_000006.txt
    joints: [-0.0257, -0.2467, -0.0008, -2.1471, -0.0059, 1.8796, 0.7709]
    objects:
      item: {model: cube, at: [0.6199, 0.3975]}
  - number: 7
    first_frame: wm_inputs/put_in_drawer/episode_000007.png
    prompt_file: wm_inputs/put_in_drawer/episode_000007.txt
    joints: [-0.0259, -0.297, 0.0568, -2.1953, 0.0181, 1.8805, 0.7995]
    objects:
      item: {model: cube, at: [0.3338, 0.262]}
  - number: 8
    first_frame: wm_inputs/put_in_drawer/episode_000008.png
    prompt_file: wm_inputs/put_in_drawer/episode_000008.txt
    joints: [-0.0286, -0.24, 0.013, -2.1392, 0.0063, 1.8774, 0.7757]
    objects:
      item: {model: cube, at: [0.3341, 0.0523]}
  - number: 9
    first_frame: wm_inputs/put_in_drawer/episode_000009.png
    prompt_file: wm_inputs/put_in_drawer/episode_000009.txt
    joints: [-0.0206, -0.191, 0.0369, -2.0897, 0.0118, 1.8891, 0.792]
    objects:
      item: {model: cube, at: [0.3305, -0.0553]}
