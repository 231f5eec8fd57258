format: 1
name: put_on_plate
description: Put the banana on the plate.
aliases: [Task04_Franka_Tableware_Banana_Plate]
camera: front
arms: [single]
steps:
  - contact: {touching: [gripper, item]}
  - lift: {lifted: item, by: 0.03}
  - place: {resting_on: [item, plate]}
goal:
  all:
    - ever: {all: [{grasped: item}, {lifted: item, by: 0.01}], hold: 0.1}  # a sweep can shove it onto the low plate
    - {resting_on: [item, plate]}
    - {released: item}
    - {touching: [plate, table]}
  hold: 0.5
reference: {all: [{near: [item, plate], within: 0.08}, {stayed: item, within: 0.06, axes: z}]}
expert:
  - grasp: item
  - {put: item, to: plate}
episodes:
  - number: 0
    first_frame: third_party/phantom/data/raw/hand_dataset/Task04_Franka_Tableware_Banana_Plate/0/0_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task04_Franka_Tableware_Banana_Plate/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4045, -0.4354], yaw: 0.088}
      plate: {model: plate, at: [0.3589, -0.2641]}
  - number: 1
    first_frame: third_party/phantom/data/raw/hand_dataset/Task04_Franka_Tableware_Banana_Plate/1/1_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task04_Franka_Tableware_Banana_Plate/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4157, -0.4885], yaw: -0.065}
      plate: {model: plate, at: [0.3681, -0.2609]}
  - number: 2
    first_frame: third_party/phantom/data/raw/hand_dataset/Task04_Franka_Tableware_Banana_Plate/2/2_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task04_Franka_Tableware_Banana_Plate/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4558, -0.5388], yaw: -0.088}
      plate: {model: plate, at: [0.3677, -0.2615]}
  - number: 3
    first_frame: third_party/phantom/data/raw/hand_dataset/Task04_Franka_Tableware_Banana_Plate/3/3_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task04_Franka_Tableware_Banana_Plate/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4545, -0.4882], yaw: -0.062}
      plate: {model: plate, at: [0.368, -0.2621]}
  - number: 4
    first_frame: third_party/phantom/data/raw/hand_dataset/Task04_Franka_Tableware_Banana_Plate/4/4_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task04_Franka_Tableware_Banana_Plate/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4571, -0.4385], yaw: -0.078}
      plate: {model: plate, at: [0.3683, -0.2614]}
  - number: 5
    first_frame: third_party/phantom/data/raw/hand_dataset/Task04_Franka_Tableware_Banana_Plate/5/5_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task04_Franka_Tableware_Banana_Plate/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4572, -0.5393], yaw: -0.015}
      plate: {model: plate, at: [0.3696, -0.3143]}
  - number: 6
    first_frame: third_party/phantom/data/raw/hand_dataset/Task04_Franka_Tableware_Banana_Plate/6/6_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task04_Franka_Tableware_Banana_Plate/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4567, -0.5387], yaw: -0.029}
      plate: {model: plate, at: [0.3676, -0.3642]}
  - number: 7
    first_frame: third_party/phantom/data/raw/hand_dataset/Task04_Franka_Tableware_Banana_Plate/7/7_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task04_Franka_Tableware_Banana_Plate/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4592, -0.5383], yaw: -0.014}
      plate: {model: plate, at: [0.4085, -0.3635]}
  - number: 8
    first_frame: third_party/phantom/data/raw/hand_dataset/Task04_Franka_Tableware_Banana_Plate/8/8_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task04_Franka_Tableware_Banana_Plate/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4585, -0.54], yaw: -0.065}
      plate: {model: plate, at: [0.4469, -0.3656]}
  - number: 9
    first_frame: third_party/phantom/data/raw/hand_dataset/Task04_Franka_Tableware_Banana_Plate/9/9_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task04_Franka_Tableware_Banana_Plate/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4583, -0.5395], yaw: -0.045}
      plate: {model: plate, at: [0.4501, -0.314]}
