format: 1
name: pour_water
description: Pour the water from the plastic cup into the paper cup.
aliases: [Task07_Franka_Tableware_Pour_Water]
camera: front
arms: [single]
steps:
  - contact: {touching: [gripper, item]}
goal: {lifted: item, by: 0.05, hold: 0.5}
episodes:
  - number: 3
    first_frame: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/3/3_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/detail_task_description.txt
    objects:
      item: {model: plastic_cup, at: [0.406, -0.462]}
      target: {model: brown_cup, at: [0.498, -0.565]}
      water: {model: water, in: item}
