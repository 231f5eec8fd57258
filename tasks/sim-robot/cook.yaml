format: 1
name: cook
description: Lift the spatula and the pan, bring them together, and put both back.
camera: front
arms: [left, right]
prompt: >-
  The {actor} lift the spatula and the pan by their handles, hold the spatula's blade over the pan, then put both back.
  The camera does not move.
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
goal:
  all:
    - ever: *meet
    - *back
    - {upright: pan, within: 0.3}
    - released: spatula
    - released: pan
  hold: 0.5
expert:
  - {left: {grasp: spatula, part: handle}, right: {grasp: pan, part: handle}}
  - {left: {lift: spatula, by: 0.1}, right: {lift: pan, by: 0.07}}
  - left: {hold: spatula, over: pan, part: blade}
  - {left: {put_back: spatula}, right: {put_back: pan}}
vary:
  episodes: 20
  gap: 0.02
  objects:
    pan: {models: [pan], x: [0.64, 0.67], y: [0.03, 0.09], yaw: [-1.1, -1.0]}
    spatula: {models: [spatula], x: [0.45, 0.48], y: [0.03, 0.09], yaw: [1.0, 1.1]}
