format: 1
name: push_button
description: Press the button.
aliases: [Task03_Franka_Tableware_Push_Button]
camera: front
arms: [single]
steps:
  - contact: {touching: [gripper, button]}
goal: {ever: {pressed: button, force: 2, part: cap}}
episodes:
  - number: 0
    first_frame: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/0/0_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/detail_task_description.txt
    objects:
      button: {model: button, at: [0.401, -0.563]}
  - number: 1
    first_frame: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/1/1_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/detail_task_description.txt
    objects:
      button: {model: button, at: [0.401, -0.36]}
  - number: 2
    first_frame: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/2/2_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/detail_task_description.txt
    objects:
      button: {model: button, at: [0.403, -0.411]}
  - number: 3
    first_frame: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/3/3_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/detail_task_description.txt
    objects:
      button: {model: button, at: [0.403, -0.461]}
  - number: 4
    first_frame: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/4/4_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/detail_task_description.txt
    objects:
      button: {model: button, at: [0.401, -0.565]}
  - number: 5
    first_frame: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/5/5_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/detail_task_description.txt
    objects:
      button: {model: button, at: [0.481, -0.563]}
  - number: 6
    first_frame: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/6/6_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/detail_task_description.txt
    objects:
      button: {model: button, at: [0.481, -0.511]}
  - number: 7
    first_frame: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/7/7_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/detail_task_description.txt
    objects:
      button: {model: button, at: [0.481, -0.459]}
  - number: 8
    first_frame: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/8/8_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/detail_task_description.txt
    objects:
      button: {model: button, at: [0.483, -0.411]}
  - number: 9
    first_frame: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/9/9_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/detail_task_description.txt
    objects:
      button: {model: button, at: [0.48, -0.36]}
