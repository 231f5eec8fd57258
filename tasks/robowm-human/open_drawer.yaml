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
      cabinet: {model: cabinet, at: [0.4611, -0.6768], yaw: -1.586}
      drawer: {model: drawer, at: [0.4611, -0.6768], yaw: -1.586, joint: -0.0238}
  - number: 1
    first_frame: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/1/1_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/detail_task_description.txt
    objects:
      cabinet: {model: cabinet, at: [0.4611, -0.6768], yaw: -1.586}
      drawer: {model: drawer, at: [0.4611, -0.6768], yaw: -1.586, joint: -0.0209}
  - number: 2
    first_frame: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/2/2_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/detail_task_description.txt
    objects:
      cabinet: {model: cabinet, at: [0.4611, -0.6768], yaw: -1.586}
      drawer: {model: drawer, at: [0.4611, -0.6768], yaw: -1.586, joint: -0.0208}
  - number: 3
    first_frame: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/3/3_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/detail_task_description.txt
    objects:
      cabinet: {model: cabinet, at: [0.4611, -0.6769], yaw: -1.586}
      drawer: {model: drawer, at: [0.4611, -0.6769], yaw: -1.586, joint: -0.021}
  - number: 4
    first_frame: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/4/4_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/detail_task_description.txt
    objects:
      cabinet: {model: cabinet, at: [0.4611, -0.6768], yaw: -1.586}
      drawer: {model: drawer, at: [0.4611, -0.6768], yaw: -1.586, joint: -0.0208}
  - number: 5
    first_frame: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/5/5_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/detail_task_description.txt
    objects:
      cabinet: {model: cabinet, at: [0.3922, -0.6764], yaw: -1.589}
      drawer: {model: drawer, at: [0.3922, -0.6764], yaw: -1.589, joint: -0.0251}
  - number: 6
    first_frame: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/6/6_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/detail_task_description.txt
    objects:
      cabinet: {model: cabinet, at: [0.3921, -0.6764], yaw: -1.589}
      drawer: {model: drawer, at: [0.3921, -0.6764], yaw: -1.589, joint: -0.0327}
  - number: 7
    first_frame: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/7/7_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/detail_task_description.txt
    objects:
      cabinet: {model: cabinet, at: [0.3011, -0.6772], yaw: -1.592}
      drawer: {model: drawer, at: [0.3011, -0.6772], yaw: -1.592, joint: -0.0184}
  - number: 8
    first_frame: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/8/8_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/detail_task_description.txt
    objects:
      cabinet: {model: cabinet, at: [0.3701, -0.583], yaw: -1.558}
      drawer: {model: drawer, at: [0.3701, -0.583], yaw: -1.558, joint: -0.0228}
  - number: 9
    first_frame: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/9/9_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task08_Franka_Tableware_Drawer/detail_task_description.txt
    objects:
      cabinet: {model: cabinet, at: [0.4404, -0.6324], yaw: -1.568}
      drawer: {model: drawer, at: [0.4404, -0.6324], yaw: -1.568, joint: -0.0245}
