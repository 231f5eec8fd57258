format: 1
name: open_drawer
description: Pull the drawer open.
aliases: [Task08_Franka_Tableware_Drawer]
camera: front
arms: [single]
steps:
  - contact: {touching: [gripper, drawer]}
goal: {joint: drawer, within: [-0.25, -0.08], hold: 0.5}
episodes:
  - number: 0
    first_frame: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/0/0_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/detail_task_description.txt
    objects:
      cabinet: {model: cabinet, at: [0.465, -0.662], yaw: -1.571}
      drawer: {model: drawer, at: [0.465, -0.662], yaw: -1.571, joint: -0.025}
