format: 1
name: put_in_box
description: Put the stapler into the box.
aliases: [Task06_Franka_Tableware_Stapler_Box]
camera: front
arms: [single]
steps:
  - contact: {touching: [gripper, item]}
  - lift: {lifted: item, by: 0.05}
  - above: {above: [item, box]}
  - in: {inside: [item, box]}
goal:
  all:
    - ever: {all: [{grasped: item}, {lifted: item, by: 0.01}], hold: 0.1}
    - {inside: [item, box]}
    - {upright: box, within: 0.3}
    - {touching: [box, table]}
    - {released: item}
  hold: 0.5
reference: {all: [{near: [item, box], within: 0.08}, {stayed: item, within: 0.06, axes: z}]}
expert:
  - grasp: item
  - {put: item, to: box}
episodes:
  - number: 0
    first_frame: third_party/phantom/data/raw/hand_dataset/Task06_Franka_Tableware_Stapler_Box/0/0_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task06_Franka_Tableware_Stapler_Box/detail_task_description.txt
    objects:
      item: {model: stapler, at: [0.3911, -0.2792], yaw: -0.008}
      box: {model: carton, at: [0.4102, -0.6431], yaw: -0.002}
  - number: 1
    first_frame: third_party/phantom/data/raw/hand_dataset/Task06_Franka_Tableware_Stapler_Box/1/1_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task06_Franka_Tableware_Stapler_Box/detail_task_description.txt
    objects:
      item: {model: stapler, at: [0.3909, -0.3795], yaw: -0.007}
      box: {model: carton, at: [0.4099, -0.6432], yaw: -0.003}
  - number: 2
    first_frame: third_party/phantom/data/raw/hand_dataset/Task06_Franka_Tableware_Stapler_Box/2/2_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task06_Franka_Tableware_Stapler_Box/detail_task_description.txt
    objects:
      item: {model: stapler, at: [0.3911, -0.48], yaw: 0.013}
      box: {model: carton, at: [0.4095, -0.6437], yaw: 0.003}
  - number: 3
    first_frame: third_party/phantom/data/raw/hand_dataset/Task06_Franka_Tableware_Stapler_Box/3/3_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task06_Franka_Tableware_Stapler_Box/detail_task_description.txt
    objects:
      item: {model: stapler, at: [0.4695, -0.4795], yaw: -0.004}
      box: {model: carton, at: [0.4097, -0.6438], yaw: 0.003}
  - number: 4
    first_frame: third_party/phantom/data/raw/hand_dataset/Task06_Franka_Tableware_Stapler_Box/4/4_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task06_Franka_Tableware_Stapler_Box/detail_task_description.txt
    objects:
      item: {model: stapler, at: [0.469, -0.3798], yaw: -0.004}
      box: {model: carton, at: [0.4092, -0.6441], yaw: 0.005}
  - number: 5
    first_frame: third_party/phantom/data/raw/hand_dataset/Task06_Franka_Tableware_Stapler_Box/5/5_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task06_Franka_Tableware_Stapler_Box/detail_task_description.txt
    objects:
      item: {model: stapler, at: [0.4293, -0.3309], yaw: 0.028}
      box: {model: carton, at: [0.4082, -0.6431], yaw: -0.002}
  - number: 6
    first_frame: third_party/phantom/data/raw/hand_dataset/Task06_Franka_Tableware_Stapler_Box/6/6_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task06_Franka_Tableware_Stapler_Box/detail_task_description.txt
    objects:
      item: {model: stapler, at: [0.4294, -0.3315], yaw: 0.034}
      box: {model: carton, at: [0.4078, -0.5395], yaw: 0.009}
  - number: 7
    first_frame: third_party/phantom/data/raw/hand_dataset/Task06_Franka_Tableware_Stapler_Box/7/7_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task06_Franka_Tableware_Stapler_Box/detail_task_description.txt
    objects:
      item: {model: stapler, at: [0.4295, -0.3309], yaw: -0.001}
      box: {model: carton, at: [0.485, -0.5388], yaw: 0.002}
  - number: 8
    first_frame: third_party/phantom/data/raw/hand_dataset/Task06_Franka_Tableware_Stapler_Box/8/8_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task06_Franka_Tableware_Stapler_Box/detail_task_description.txt
    objects:
      item: {model: stapler, at: [0.4296, -0.3311], yaw: 0.002}
      box: {model: carton, at: [0.4889, -0.6435], yaw: -0.001}
  - number: 9
    first_frame: third_party/phantom/data/raw/hand_dataset/Task06_Franka_Tableware_Stapler_Box/9/9_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task06_Franka_Tableware_Stapler_Box/detail_task_description.txt
    objects:
      item: {model: stapler, at: [0.4295, -0.3301], yaw: 0.021}
      box: {model: carton, at: [0.3706, -0.5907], yaw: 0.014}
