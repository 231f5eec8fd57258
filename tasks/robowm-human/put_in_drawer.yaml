format: 1
name: put_in_drawer
description: Put the banana into the drawer, then push the drawer shut.
aliases: [Task09_Franka_Tableware_Banana_Drawer]
camera: front
arms: [single]
steps:
  - contact: {touching: [gripper, item]}
goal: {lifted: item, by: 0.05, hold: 0.5}
episodes:
  - number: 7
    first_frame: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/7/7_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.464, -0.34], yaw: -0.080}
      cabinet: {model: cabinet, at: [0.434, -0.733], yaw: -1.571}
      drawer: {model: drawer, at: [0.434, -0.733], yaw: -1.571, joint: -0.09}
