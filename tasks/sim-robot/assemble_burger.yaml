format: 1
name: assemble_burger
description: Stack the patty, the cheese and the top bun on the bottom bun.
camera: front
arms: [left]
prompt: >-
  One by one, the {actor} stacks the patty on the bottom bun, the cheese on the patty, and the top bun on the cheese.
  The camera does not move.
steps:
  - contact: {touching: [gripper, patty]}
  - patty: &patty {all: [{resting_on: [patty, bottom]}, {released: patty}]}
  - cheese: &cheese {all: [{resting_on: [cheese, patty]}, {released: cheese}]}
  - top: &top {all: [{resting_on: [top, cheese]}, {released: top}]}
goal:
  all:
    - ever: {all: [{grasped: patty}, {lifted: patty, by: 0.01}], hold: 0.1}
    - ever: {all: [{grasped: cheese}, {lifted: cheese, by: 0.01}], hold: 0.1}
    - ever: {all: [{grasped: top}, {lifted: top, by: 0.01}], hold: 0.1}
    - *patty
    - *cheese
    - *top
    - {upright: top, within: 0.3}
    - touching: [bottom, table]
  hold: 0.5
expert:
  - grasp: patty
  - {put: patty, to: bottom}
  - grasp: cheese
  - {put: cheese, to: patty}
  - grasp: top
  - {put: top, to: cheese}
vary:
  episodes: 20
  objects:
    bottom: {models: [bottom_bun], x: [0.55, 0.58], y: [-0.03, 0.02]}
    patty: {models: [patty], with: bottom, x: [-0.145, -0.13], y: [0, 0.03], yaw: [-0.2, 0.2]}
    cheese: {models: [cheese], with: bottom, x: [-0.145, -0.125], y: [-0.13, -0.11], yaw: [-0.2, 0.2]}
    top: {models: [top_bun], with: bottom, x: [-0.015, 0.005], y: [-0.15, -0.13]}
