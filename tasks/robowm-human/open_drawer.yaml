format: 1
name: open_drawer
description: Pull the drawer open.
aliases: [Task08_Franka_Tableware_Drawer]
camera: front
arms: [single]
steps:
  - contact: {touching: [gripper, drawer]}
  - pull: {moved: drawer, along: [0, 1, 0], by: 0.02}
  - open: {moved: drawer, along: [0, 1, 0], by: 0.08}
goal: {all: [{moved: drawer, along: [0, 1, 0], by: 0.08}, {handled: drawer}], hold: 0.5}
reference: {moved: drawer, along: [0, 1, 0], by: 0.03}
expert:
  - {drag: drawer, to: -0.16}
episodes:
  - number: 0
    first_frame: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/0/0_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/detail_task_description.txt
    objects:
      cabinet: {model: cabinet, at: [0.4614, -0.6771], yaw: -1.584}
      drawer: {model: drawer, at: [0.4614, -0.6771], yaw: -1.584, joint: -0.0243}
  - number: 1
    first_frame: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/1/1_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/detail_task_description.txt
    objects:
      cabinet: {model: cabinet, at: [0.4614, -0.6771], yaw: -1.584}
      drawer: {model: drawer, at: [0.4614, -0.6771], yaw: -1.584, joint: -0.0213}
  - number: 2
    first_frame: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/2/2_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/detail_task_description.txt
    objects:
      cabinet: {model: cabinet, at: [0.4614, -0.6771], yaw: -1.584}
      drawer: {model: drawer, at: [0.4614, -0.6771], yaw: -1.584, joint: -0.0213}
  - number: 3
    first_frame: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/3/3_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/detail_task_description.txt
    objects:
      cabinet: {model: cabinet, at: [0.4614, -0.6771], yaw: -1.584}
      drawer: {model: drawer, at: [0.4614, -0.6771], yaw: -1.584, joint: -0.0214}
  - number: 4
    first_frame: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/4/4_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/detail_task_description.txt
    objects:
      cabinet: {model: cabinet, at: [0.4614, -0.6771], yaw: -1.584}
      drawer: {model: drawer, at: [0.4614, -0.6771], yaw: -1.584, joint: -0.0212}
  - number: 5
    first_frame: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/5/5_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/detail_task_description.txt
    objects:
      cabinet: {model: cabinet, at: [0.3935, -0.6772], yaw: -1.582}
      drawer: {model: drawer, at: [0.3935, -0.6772], yaw: -1.582, joint: -0.0263}
  - number: 6
    first_frame: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/6/6_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/detail_task_description.txt
    objects:
      cabinet: {model: cabinet, at: [0.3935, -0.6773], yaw: -1.582}
      drawer: {model: drawer, at: [0.3935, -0.6773], yaw: -1.582, joint: -0.0339}
  - number: 7
    first_frame: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/7/7_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/detail_task_description.txt
    objects:
      cabinet: {model: cabinet, at: [0.3011, -0.6772], yaw: -1.592}
      drawer: {model: drawer, at: [0.3011, -0.6772], yaw: -1.592, joint: -0.0187}
  - number: 8
    first_frame: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/8/8_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/detail_task_description.txt
    objects:
      cabinet: {model: cabinet, at: [0.3695, -0.583], yaw: -1.558}
      drawer: {model: drawer, at: [0.3695, -0.583], yaw: -1.558, joint: -0.0228}
  - number: 9
    first_frame: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/9/9_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/detail_task_description.txt
    objects:
      cabinet: {model: cabinet, at: [0.4422, -0.6326], yaw: -1.567}
      drawer: {model: drawer, at: [0.4422, -0.6326], yaw: -1.567, joint: -0.0241}
