format: 1
name: fold_towel
description: Fold the towel in half.
aliases: [Task10_Franka_Tableware_Towel]
camera: front
arms: [single]
steps:
  - contact: {touching: [gripper, towel]}
goal: {lifted: towel, by: 0.05, hold: 0.5}
episodes:
  - number: 0
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/0/0_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.4559, -0.4358], yaw: -1.581}
  - number: 1
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/1/1_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.4176, -0.4334], yaw: -1.565}
  - number: 2
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/2/2_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.3736, -0.4347], yaw: -1.601}
  - number: 3
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/3/3_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.3403, -0.4326], yaw: -1.566}
  - number: 4
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/4/4_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.3391, -0.4824], yaw: -1.567}
  - number: 5
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/5/5_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.3444, -0.5306], yaw: -1.555}
  - number: 6
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/6/6_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.378, -0.5348], yaw: -1.589}
  - number: 7
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/7/7_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.417, -0.5419], yaw: -1.599}
  - number: 8
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/8/8_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.4594, -0.4888], yaw: -1.555}
  - number: 9
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/9/9_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.4567, -0.4362], yaw: -1.578}
  - number: 10  # the long side runs away from the camera; the real clip folds it from near to far, not as prompted
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/10/10_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.4514, -0.4182], yaw: 0.03}
  - number: 11
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/11/11_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.3003, -0.455], yaw: -1.542}
