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
  - number: 10
    first_frame: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/10/10_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task10_Franka_Tableware_Towel/detail_task_description.txt
    objects:
      towel: {model: towel, at: [0.449, -0.431]}
