format: 1
name: stack_cups
description: Put the left cup into the right one.
aliases: [Task05_Franka_Tableware_Stack_Cup]
camera: front
arms: [single]
steps:
  - contact: {touching: [gripper, item]}
  - lift: {lifted: item, by: 0.05}
  - above: {above: [item, target]}
  - nest: {inside: [item, target]}
goal:
  all:
    - ever: {all: [{grasped: item}, {lifted: item, by: 0.01}], hold: 0.1}
    - {inside: [item, target]}
    - {touching: [target, table]}  # of two nested cups, each has its centre inside the other
    - {upright: item, within: 0.3}
    - {upright: target, within: 0.3}
    - {released: item}
  hold: 0.5
reference: {all: [{near: [item, target], within: 0.025}, {stayed: item, within: 0.04, axes: z}]}
expert:
  - grasp: item
  - {put: item, to: target}
episodes:
  - number: 0
    first_frame: third_party/phantom/data/raw/hand_dataset/Task05_Franka_Tableware_Stack_Cup/0/0_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task05_Franka_Tableware_Stack_Cup/detail_task_description.txt
    objects:
      item: {model: paper_cup, at: [0.4463, -0.309]}
      target: {model: paper_cup, at: [0.445, -0.562]}
  - number: 1
    first_frame: third_party/phantom/data/raw/hand_dataset/Task05_Franka_Tableware_Stack_Cup/1/1_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task05_Franka_Tableware_Stack_Cup/detail_task_description.txt
    objects:
      item: {model: paper_cup, at: [0.3686, -0.3084]}
      target: {model: paper_cup, at: [0.4464, -0.5593]}
  - number: 2
    first_frame: third_party/phantom/data/raw/hand_dataset/Task05_Franka_Tableware_Stack_Cup/2/2_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task05_Franka_Tableware_Stack_Cup/detail_task_description.txt
    objects:
      item: {model: paper_cup, at: [0.3685, -0.4078]}
      target: {model: paper_cup, at: [0.4474, -0.5609]}
  - number: 3
    first_frame: third_party/phantom/data/raw/hand_dataset/Task05_Franka_Tableware_Stack_Cup/3/3_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task05_Franka_Tableware_Stack_Cup/detail_task_description.txt
    objects:
      item: {model: paper_cup, at: [0.451, -0.3586]}
      target: {model: paper_cup, at: [0.3647, -0.4622]}
  - number: 4
    first_frame: third_party/phantom/data/raw/hand_dataset/Task05_Franka_Tableware_Stack_Cup/4/4_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task05_Franka_Tableware_Stack_Cup/detail_task_description.txt
    objects:
      item: {model: paper_cup, at: [0.4455, -0.41]}
      target: {model: paper_cup, at: [0.4463, -0.5605]}
  - number: 5
    first_frame: third_party/phantom/data/raw/hand_dataset/Task05_Franka_Tableware_Stack_Cup/5/5_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task05_Franka_Tableware_Stack_Cup/detail_task_description.txt
    objects:
      item: {model: paper_cup, at: [0.5241, -0.4117]}
      target: {model: paper_cup, at: [0.4458, -0.5595]}
  - number: 6
    first_frame: third_party/phantom/data/raw/hand_dataset/Task05_Franka_Tableware_Stack_Cup/6/6_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task05_Franka_Tableware_Stack_Cup/detail_task_description.txt
    objects:
      item: {model: paper_cup, at: [0.4079, -0.3589]}
      target: {model: paper_cup, at: [0.4451, -0.511]}
  - number: 7
    first_frame: third_party/phantom/data/raw/hand_dataset/Task05_Franka_Tableware_Stack_Cup/7/7_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task05_Franka_Tableware_Stack_Cup/detail_task_description.txt
    objects:
      item: {model: paper_cup, at: [0.406, -0.3593]}
      target: {model: paper_cup, at: [0.366, -0.5612]}
  - number: 8
    first_frame: third_party/phantom/data/raw/hand_dataset/Task05_Franka_Tableware_Stack_Cup/8/8_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task05_Franka_Tableware_Stack_Cup/detail_task_description.txt
    objects:
      item: {model: paper_cup, at: [0.4099, -0.3585]}
      target: {model: paper_cup, at: [0.3266, -0.6108]}
  - number: 9
    first_frame: third_party/phantom/data/raw/hand_dataset/Task05_Franka_Tableware_Stack_Cup/9/9_first_frame.jpg
    prompt_file: third_party/phantom/data/raw/hand_dataset/Task05_Franka_Tableware_Stack_Cup/detail_task_description.txt
    objects:
      item: {model: paper_cup, at: [0.4103, -0.3584]}
      target: {model: paper_cup, at: [0.4836, -0.6143]}
