format: 1
name: pick_banana
description: Lift the banana and hold it.
aliases: [Task02_Franka_Tableware_Banana]
camera: front
arms: [single]
steps:
  - contact: {touching: [gripper, item]}
goal: {lifted: item, by: 0.05, hold: 0.5}
episodes:
  - number: 0
    first_frame: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/0/0_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.445, -0.389], yaw: -0.013}
  - number: 1
    first_frame: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/1/1_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.458, -0.445], yaw: -0.135}
  - number: 2
    first_frame: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/2/2_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.456, -0.492], yaw: -0.076}
  - number: 3
    first_frame: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/3/3_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.457, -0.542], yaw: -0.045}
  - number: 4
    first_frame: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/4/4_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.462, -0.592], yaw: -0.056}
  - number: 5
    first_frame: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/5/5_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.458, -0.64], yaw: -0.035}
  - number: 6
    first_frame: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/6/6_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.421, -0.593], yaw: -0.101}
  - number: 7
    first_frame: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/7/7_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.419, -0.54], yaw: -0.091}
  - number: 8
    first_frame: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/8/8_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.419, -0.493], yaw: -0.104}
  - number: 9
    first_frame: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/9/9_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task02_Franka_Tableware_Banana/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.42, -0.442], yaw: -0.102}
