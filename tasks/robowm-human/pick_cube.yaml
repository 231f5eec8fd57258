format: 1
name: pick_cube
description: Lift the cube and hold it.
aliases: [Task01_Franka_Tableware_Cube]
camera: front
arms: [single]
steps:
  - contact: {touching: [gripper, item]}
goal: {lifted: item, by: 0.05, hold: 0.5}
episodes:
  - number: 0
    first_frame: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/0/0_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/detail_task_description.txt
    objects:
      item: {model: cube, at: [0.471, -0.376]}
  - number: 1
    first_frame: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/1/1_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/detail_task_description.txt
    objects:
      item: {model: cube, at: [0.473, -0.425]}
  - number: 2
    first_frame: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/2/2_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/detail_task_description.txt
    objects:
      item: {model: cube, at: [0.473, -0.476]}
  - number: 3
    first_frame: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/3/3_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/detail_task_description.txt
    objects:
      item: {model: cube, at: [0.473, -0.526]}
  - number: 4
    first_frame: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/4/4_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/detail_task_description.txt
    objects:
      item: {model: cube, at: [0.474, -0.577]}
  - number: 5
    first_frame: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/5/5_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/detail_task_description.txt
    objects:
      item: {model: cube, at: [0.434, -0.576]}
  - number: 6
    first_frame: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/6/6_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/detail_task_description.txt
    objects:
      item: {model: cube, at: [0.433, -0.526]}
  - number: 7
    first_frame: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/7/7_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/detail_task_description.txt
    objects:
      item: {model: cube, at: [0.433, -0.476]}
  - number: 8
    first_frame: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/8/8_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/detail_task_description.txt
    objects:
      item: {model: cube, at: [0.433, -0.425]}
  - number: 9
    first_frame: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/9/9_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task01_Franka_Tableware_Cube/detail_task_description.txt
    objects:
      item: {model: cube, at: [0.434, -0.374]}
