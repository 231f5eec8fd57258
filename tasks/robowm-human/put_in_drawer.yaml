format: 1
name: put_in_drawer
description: Put the banana into the drawer, then push the drawer shut.
aliases: [Task09_Franka_Tableware_Banana_Drawer]
camera: front
arms: [single]
steps:
  - contact: {touching: [gripper, item]}
  - lift: {lifted: item, by: 0.05}
  - above: {above: [item, drawer]}
  - in: {inside: [item, drawer]}
  - closed: {joint: drawer, within: [-0.03, 0.01]}
goal:
  all:
    - ever: {all: [{grasped: item}, {lifted: item, by: 0.01}], hold: 0.1}
    - {inside: [item, drawer]}
    - {released: item}
    - {joint: drawer, within: [-0.03, 0.01]}
  hold: 0.5
reference: {all: [{ever: {inside: [item, drawer]}}, {moved: drawer, along: [0, -1, 0], by: 0.04}]}
expert:
  - grasp: item
  - {put: item, to: drawer}
  - {push: drawer, to: 0}
episodes:
  - number: 0
    first_frame: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/0/0_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4563, -0.182], yaw: 0.01}
      cabinet: {model: cabinet, at: [0.4421, -0.6375], yaw: -1.583}
      drawer: {model: drawer, at: [0.4421, -0.6375], yaw: -1.583, joint: -0.1833}
  - number: 1
    first_frame: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/1/1_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4558, -0.1826], yaw: 0.035}
      cabinet: {model: cabinet, at: [0.423, -0.7484], yaw: -1.585}
      drawer: {model: drawer, at: [0.423, -0.7484], yaw: -1.585, joint: -0.1939}
  - number: 2
    first_frame: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/2/2_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.3822, -0.1819], yaw: -0.002}
      cabinet: {model: cabinet, at: [0.4223, -0.7493], yaw: -1.588}
      drawer: {model: drawer, at: [0.4223, -0.7493], yaw: -1.588, joint: -0.1938}
  - number: 3
    first_frame: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/3/3_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.382, -0.2828], yaw: -0.05}
      cabinet: {model: cabinet, at: [0.4223, -0.7493], yaw: -1.588}
      drawer: {model: drawer, at: [0.4223, -0.7493], yaw: -1.588, joint: -0.1938}
  - number: 4
    first_frame: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/4/4_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4584, -0.2843], yaw: -0.016}
      cabinet: {model: cabinet, at: [0.4229, -0.7483], yaw: -1.585}
      drawer: {model: drawer, at: [0.4229, -0.7483], yaw: -1.585, joint: -0.1939}
  - number: 5
    first_frame: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/5/5_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4579, -0.2342], yaw: 0.017}
      cabinet: {model: cabinet, at: [0.4215, -0.7473], yaw: -1.583}
      drawer: {model: drawer, at: [0.4215, -0.7473], yaw: -1.583, joint: -0.0931}
  - number: 6
    first_frame: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/6/6_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.3835, -0.2347], yaw: -0.057}
      cabinet: {model: cabinet, at: [0.4215, -0.7473], yaw: -1.583}
      drawer: {model: drawer, at: [0.4215, -0.7473], yaw: -1.583, joint: -0.093}
  - number: 7
    first_frame: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/7/7_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4583, -0.333], yaw: -0.018}
      cabinet: {model: cabinet, at: [0.4215, -0.7474], yaw: -1.583}
      drawer: {model: drawer, at: [0.4215, -0.7474], yaw: -1.583, joint: -0.093}
  - number: 8
    first_frame: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/8/8_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.3818, -0.3333], yaw: 0.009}
      cabinet: {model: cabinet, at: [0.4215, -0.7473], yaw: -1.583}
      drawer: {model: drawer, at: [0.4215, -0.7473], yaw: -1.583, joint: -0.093}
  - number: 9
    first_frame: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/9/9_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4197, -0.3327], yaw: 0.027}
      cabinet: {model: cabinet, at: [0.4215, -0.7473], yaw: -1.583}
      drawer: {model: drawer, at: [0.4215, -0.7473], yaw: -1.583, joint: -0.093}
  - number: 10  # a stapler, though the prompt says banana
    first_frame: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/10/10_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task09_Franka_Tableware_Banana_Drawer/detail_task_description.txt
    objects:
      item: {model: stapler, at: [0.4266, -0.1279], yaw: -0.035}
      cabinet: {model: cabinet, at: [0.4273, -0.6573], yaw: -1.576}
      drawer: {model: drawer, at: [0.4273, -0.6573], yaw: -1.576, joint: -0.1224}
