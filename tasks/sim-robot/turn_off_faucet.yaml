format: 1
name: turn_off_faucet
description: Turn the faucet's lever to its stop.
camera: front
arms: [left]
prompt: >-
  The {actor} turns the faucet off by pushing its red lever to the right, as far as it goes.
  The camera does not move.
steps:
  - contact: {touching: [gripper, lever]}
  - off: {joint: lever, within: [-0.3, 0.05]}
goal: {all: [{joint: lever, within: [-0.3, 0.05]}, {handled: lever}], hold: 0.5}
expert:
  - {push: lever, to: 0}
vary:
  episodes: 20
  objects:
    faucet: {models: [faucet], x: [0.54, 0.68], y: [0.02, 0.1], yaw: [-0.2, 0.2]}
    lever: {models: [lever], with: faucet, raised: 0.095, yaw: 0.5, joint: [-1.15, -0.9]}
