format: 1
name: pick_banana
description: Lift the banana and hold it.
aliases: [Task02_Franka_Tableware_Banana]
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
    first_frame: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/0/0_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4438, -0.3863], yaw: 0.044}
  - number: 1
    first_frame: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/1/1_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.456, -0.4385], yaw: -0.072}
  - number: 2
    first_frame: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/2/2_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4539, -0.4877], yaw: -0.021}
  - number: 3
    first_frame: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/3/3_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4538, -0.539], yaw: 0.027}
  - number: 4
    first_frame: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/4/4_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4586, -0.5897], yaw: 0.006}
  - number: 5
    first_frame: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/5/5_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4556, -0.6414], yaw: 0.022}
  - number: 6
    first_frame: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/6/6_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4192, -0.5899], yaw: -0.042}
  - number: 7
    first_frame: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/7/7_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4174, -0.5357], yaw: -0.032}
  - number: 8
    first_frame: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/8/8_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4188, -0.4871], yaw: -0.05}
  - number: 9
    first_frame: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/9/9_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.4186, -0.4363], yaw: -0.038}
