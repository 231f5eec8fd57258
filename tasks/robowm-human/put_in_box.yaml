format: 1
name: put_in_box
description: Put the stapler into the box.
aliases: [Task06_Franka_Tableware_Stapler_Box]
camera: front
arms: [single]
steps:
  - contact: {touching: [gripper, item]}
goal: {lifted: item, by: 0.05, hold: 0.5}
episodes:
  - number: 4
    first_frame: third_party/phantom/data/raw/hand_dataset/Task06_Franka_Tableware_Stapler_Box/4/4_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task06_Franka_Tableware_Stapler_Box/detail_task_description.txt
    objects:
      item: {model: stapler, at: [0.474, -0.385]}
      box: {model: carton, at: [0.411, -0.648], yaw: 0.012}
