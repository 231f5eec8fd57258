format: 1
name: cook
description: Lift the spatula and the pan, bring them together, and put both back.
aliases: [Task11_Bi_Franka_Tableware_Cook]
example: true
camera: front
arms: [left, right]
steps:
  - grasp: &grasp {all: [{grasped: spatula}, {grasped: pan}]}
  - lift: &lift {not: {any: [{touching: [spatula, table]}, {touching: [pan, table]}]}, hold: 0.1}
  - meet: &meet
      all: [*grasp, *lift, {over: [spatula, pan], part: blade, hollow: true}, {upright: pan, within: 0.5}]
      hold: 0.1
  - put_back: &back
      all:
        - {stayed: spatula, within: 0.05}
        - {stayed: pan, within: 0.05}
        - {touching: [spatula, table]}
        - {touching: [pan, table]}
goal: {all: [{ever: *meet}, *back, {upright: pan, within: 0.3}, {released: spatula}, {released: pan}], hold: 0.5}
reference:
  all:
    - ever: {all: [{ever: {lifted: spatula, by: 0.06}}, {ever: {lifted: pan, by: 0.06}}, {near: [spatula, pan], within: 0.1}]}
    - {stayed: spatula, within: 0.05}
    - {stayed: pan, within: 0.05}
expert:
  - {left: {grasp: spatula, part: handle}, right: {grasp: pan, part: handle}}
  - {left: {lift: spatula, by: 0.13}, right: {lift: pan, by: 0.07}}
  - left: {hold: spatula, over: pan, part: blade}
  - {left: {put_back: spatula}, right: {put_back: pan}}
episodes:
  - number: 4
    prompt: One hand picks up the spatula and the other the pan. They bring the spatula into the pan, then put both back.
    objects:
      spatula: {model: spatula, at: [0.3208, -0.2203], yaw: 0.013}
      pan: {model: pan, at: [0.2793, -0.5517], yaw: 0.014}
