format: 1
name: stack_cups
description: Put the left cup into the right one.
aliases: [Task05_Franka_Tableware_Stack_Cup]
camera: front
arms: [single]
steps:
  - contact: {touching: [gripper, item]}
goal: {lifted: item, by: 0.05, hold: 0.5}
episodes:
  - number: 2
    first_frame: third_party/phantom/data/raw/hand_dataset/Task05_Franka_Tableware_Stack_Cup/2/2_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task05_Franka_Tableware_Stack_Cup/detail_task_description.txt
    objects:
      item: {model: paper_cup, at: [0.367, -0.408]}
      target: {model: paper_cup, at: [0.449, -0.56]}
