format: 1
name: assemble_burger
description: Stack the patty, the cheese and the top bun on the bottom bun.
camera: front
arms: [left]
prompts:
  short:
    - Stack the {patty}, the {cheese} and the {top} on the {bottom}.
    - Build a burger on the {bottom} from the {patty}, the {cheese} and the {top}, in that order.
  detailed:
    - >-
      One by one, the {actor} stacks the {patty} on the {bottom}, the {cheese} on the {patty}, and the {top} on the
      {cheese}. The camera does not move.
    - >-
      The {actor} lays the {patty} on the {bottom}, adds the {cheese}, covers it with the {top} and lets go. The camera
      stays still.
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
  episodes: 8
  objects:
    bottom: {models: [bottom_bun], anywhere: true}
    patty: {models: [patty], anywhere: true}
    cheese: {models: [cheese], anywhere: true}
    top: {models: [top_bun], anywhere: true}
