format: 1
name: push_button
description: Press the button.
aliases: [Task03_Franka_Tableware_Push_Button]
camera: front
arms: [single]
steps:
  - contact: {touching: [gripper, button]}
  - press: &press
      all: [{pressed: button, part: cap, with: fingers, force: 5}, {stayed: button, within: 0.02}]
      hold: 0.04
goal:
  all:
    - ever: *press
    - {stayed: button, within: 0.05}
    - {upright: button, within: 0.3}
    - {touching: [button, table]}
    - {handled: button}
  hold: 0.5
reference: {touching: [robot, anything], force: 0.5}
expert:
  - {press: button, part: cap}
episodes:
  - number: 0
    first_frame: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/0/0_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/detail_task_description.txt
    objects:
      button: {model: button, at: [0.4016, -0.5638]}
  - number: 1
    first_frame: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/1/1_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/detail_task_description.txt
    objects:
      button: {model: button, at: [0.4031, -0.3596]}
  - number: 2
    first_frame: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/2/2_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/detail_task_description.txt
    objects:
      button: {model: button, at: [0.4046, -0.4098]}
  - number: 3
    first_frame: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/3/3_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/detail_task_description.txt
    objects:
      button: {model: button, at: [0.4049, -0.46]}
  - number: 4
    first_frame: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/4/4_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/detail_task_description.txt
    objects:
      button: {model: button, at: [0.4017, -0.5649]}
  - number: 5
    first_frame: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/5/5_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/detail_task_description.txt
    objects:
      button: {model: button, at: [0.4829, -0.5638]}
  - number: 6
    first_frame: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/6/6_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/detail_task_description.txt
    objects:
      button: {model: button, at: [0.4827, -0.5105]}
  - number: 7
    first_frame: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/7/7_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/detail_task_description.txt
    objects:
      button: {model: button, at: [0.4835, -0.4587]}
  - number: 8
    first_frame: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/8/8_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/detail_task_description.txt
    objects:
      button: {model: button, at: [0.4849, -0.41]}
  - number: 9
    first_frame: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/9/9_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task03_Franka_Tableware_Push_Button/detail_task_description.txt
    objects:
      button: {model: button, at: [0.4823, -0.3592]}
