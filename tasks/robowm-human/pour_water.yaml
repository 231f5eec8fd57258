format: 1
name: pour_water
description: Pour the water from the plastic cup into the paper cup.
aliases: [Task07_Franka_Tableware_Pour_Water]
camera: front
arms: [single]
steps:
  - contact: {touching: [gripper, item]}
  - lift: {lifted: item, by: 0.03}
  - tilt: {not: {upright: item, within: 0.7}}
  - pour: {poured: [water, target], share: 0.1}
goal:
  all:
    - ever: {all: [{grasped: item}, {lifted: item, by: 0.01}], hold: 0.1}
    - {poured: [water, target], share: 0.6}
    - {upright: target, within: 0.3}
    - {touching: [target, table]}
  hold: 0.5
reference: {poured: [water, target], share: 0.01}
expert:
  - {pour: item, into: target}
episodes:
  - number: 0
    first_frame: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/0/0_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/detail_task_description.txt
    objects:
      item: {model: plastic_cup, at: [0.4072, -0.4612]}
      target: {model: brown_cup, at: [0.4099, -0.6181]}
      water: {model: water, in: item}
  - number: 1
    first_frame: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/1/1_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/detail_task_description.txt
    objects:
      item: {model: plastic_cup, at: [0.4062, -0.4621]}
      target: {model: brown_cup, at: [0.4061, -0.6663]}
      water: {model: water, in: item}
  - number: 2
    first_frame: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/2/2_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/detail_task_description.txt
    objects:
      item: {model: plastic_cup, at: [0.4056, -0.4626]}
      target: {model: brown_cup, at: [0.4915, -0.668]}
      water: {model: water, in: item}
  - number: 3
    first_frame: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/3/3_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/detail_task_description.txt
    objects:
      item: {model: plastic_cup, at: [0.4051, -0.4626]}
      target: {model: brown_cup, at: [0.4882, -0.5645]}
      water: {model: water, in: item}
  - number: 4
    first_frame: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/4/4_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/detail_task_description.txt
    objects:
      item: {model: plastic_cup, at: [0.4051, -0.4618]}
      target: {model: brown_cup, at: [0.4057, -0.5653]}
      water: {model: water, in: item}
  - number: 5
    first_frame: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/5/5_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/detail_task_description.txt
    objects:
      item: {model: plastic_cup, at: [0.4837, -0.4126]}
      target: {model: brown_cup, at: [0.4471, -0.565]}
      water: {model: water, in: item}
  - number: 6
    first_frame: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/6/6_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/detail_task_description.txt
    objects:
      item: {model: plastic_cup, at: [0.3662, -0.4102]}
      target: {model: brown_cup, at: [0.4469, -0.5648]}
      water: {model: water, in: item}
  - number: 7
    first_frame: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/7/7_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/detail_task_description.txt
    objects:
      item: {model: plastic_cup, at: [0.3654, -0.3123]}
      target: {model: brown_cup, at: [0.4471, -0.5648]}
      water: {model: water, in: item}
  - number: 8
    first_frame: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/8/8_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/detail_task_description.txt
    objects:
      item: {model: plastic_cup, at: [0.3267, -0.4601]}
      target: {model: brown_cup, at: [0.4466, -0.564]}
      water: {model: water, in: item}
  - number: 9
    first_frame: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/9/9_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/detail_task_description.txt
    objects:
      item: {model: plastic_cup, at: [0.5184, -0.4115]}
      target: {model: brown_cup, at: [0.4474, -0.5652]}
      water: {model: water, in: item}
  - number: 10  # the cup that pours is a paper one, though the prompt says white plastic
    first_frame: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/10/10_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task07_Franka_Tableware_Pour_Water/detail_task_description.txt
    objects:
      item: {model: paper_cup, at: [0.4129, -0.4523]}
      target: {model: brown_cup, at: [0.408, -0.659]}
      water: {model: water, in: item}
