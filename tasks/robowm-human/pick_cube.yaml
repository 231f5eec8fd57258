format: 1
name: pick_cube
description: Lift the cube and hold it.
aliases: [Task01_Franka_Tableware_Cube]
camera: front
arms: [single]
steps:
  - contact: {touching: [gripper, item]}
  - grasp: {grasped: item}
  - lift: {lifted: item, by: 0.05}
goal: {all: [{lifted: item, by: 0.05}, {grasped: item}], hold: 0.5}
reference: {lifted: item, by: 0.08}
expert:
  - grasp: item
  - lift: item
episodes:
  - number: 0
    first_frame: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/0/0_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/detail_task_description.txt
    objects:
      item: {model: cube, at: [0.4696, -0.3776], yaw: 0.022}
  - number: 1
    first_frame: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/1/1_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/detail_task_description.txt
    objects:
      item: {model: cube, at: [0.4717, -0.4268], yaw: -0.01}
  - number: 2
    first_frame: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/2/2_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/detail_task_description.txt
    objects:
      item: {model: cube, at: [0.4709, -0.4767], yaw: 0.023}
  - number: 3
    first_frame: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/3/3_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/detail_task_description.txt
    objects:
      item: {model: cube, at: [0.4722, -0.5287], yaw: -0.02}
  - number: 4
    first_frame: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/4/4_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/detail_task_description.txt
    objects:
      item: {model: cube, at: [0.4725, -0.5793], yaw: 0.006}
  - number: 5
    first_frame: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/5/5_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/detail_task_description.txt
    objects:
      item: {model: cube, at: [0.4326, -0.5793], yaw: -0.009}
  - number: 6
    first_frame: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/6/6_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/detail_task_description.txt
    objects:
      item: {model: cube, at: [0.4325, -0.5281], yaw: -0.046}
  - number: 7
    first_frame: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/7/7_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/detail_task_description.txt
    objects:
      item: {model: cube, at: [0.4317, -0.4765], yaw: 0.015}
  - number: 8
    first_frame: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/8/8_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/detail_task_description.txt
    objects:
      item: {model: cube, at: [0.4322, -0.4262], yaw: 0.007}
  - number: 9
    first_frame: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/9/9_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/detail_task_description.txt
    objects:
      item: {model: cube, at: [0.4324, -0.3761], yaw: 0.01}
