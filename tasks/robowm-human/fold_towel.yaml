format: 1
name: fold_towel
description: Fold the towel in half.
aliases: [Task10_Franka_Tableware_Towel]
camera: front
arms: [single]
steps:
  - contact: {touching: [gripper, towel]}
  - lift: {lifted: towel, by: 0.04}
  - fold: {folded: towel, within: 0.12}
goal: {all: [{folded: towel, within: 0.12}, {released: towel}], hold: 0.5}
reference: {edges_meet: towel, within: 0.15}
expert:
  - fold: towel
episodes:
  - number: 0
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/0/0_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.4566, -0.4382], yaw: -1.579}
  - number: 1
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/1/1_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.413, -0.4334], yaw: -1.573}
  - number: 2
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/2/2_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.3737, -0.4317], yaw: -1.587}
  - number: 3
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/3/3_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.3407, -0.4333], yaw: -1.56}
  - number: 4
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/4/4_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.3405, -0.4819], yaw: -1.567}
  - number: 5
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/5/5_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.3438, -0.5307], yaw: -1.552}
  - number: 6
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/6/6_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.3792, -0.5363], yaw: -1.578}
  - number: 7
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/7/7_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.4172, -0.5403], yaw: -1.592}
  - number: 8
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/8/8_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.4557, -0.4873], yaw: -1.569}
  - number: 9
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/9/9_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.4567, -0.4382], yaw: -1.579}
  - number: 10  # the long side runs away from the camera; the real clip folds it from near to far, not as prompted
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/10/10_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.4522, -0.4261], yaw: 0.013}
  - number: 11
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/11/11_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.3001, -0.4522], yaw: -1.541}
