format: 1
name: put_on_plate
description: Put the banana on the plate.
aliases: [Task04_Franka_Tableware_Banana_Plate]
camera: front
arms: [single]
steps:
  - contact: {touching: [gripper, item]}
goal: {lifted: item, by: 0.05, hold: 0.5}
episodes:
  - number: 0
    first_frame: third_party/phantom/data/raw/hand_dataset/Task04_Franka_Tableware_Banana_Plate/0/0_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task04_Franka_Tableware_Banana_Plate/detail_task_description.txt
    objects:
      item: {model: banana, at: [0.408, -0.436], yaw: 0.020}
      plate: {model: plate, at: [0.365, -0.259]}
