format: 1
name: cook
description: Lift the spatula and the pan, bring them together, and put both back.
camera: front
arms: [left, right]
prompts:
  short:
    - Lift the {pan}, hold the {spatula} over it, and put both back.
    - Raise the {pan} and the {spatula}, bring them together, and set them back.
  detailed:
    - >-
      The {actor} lift the {spatula} and the {pan} by their handles, hold the spatula's blade over the pan, then put
      both back. The camera does not move.
    - >-
      The {actor} take the {spatula} and the {pan} off the table, bring the blade over the pan, and return both to where
      they lay. The camera stays still.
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
  episodes: 8
  gap: 0.04
  objects:  # each handle is on its own arm's side
    pan: {models: [pan], x: [0.55, 0.7], y: [-0.25, 0.25], yaw: [-1.4, 1.4]}
    spatula: {models: [spatula], x: [0.42, 0.62], y: [-0.25, 0.25], yaw: [-1.4, 1.4]}
