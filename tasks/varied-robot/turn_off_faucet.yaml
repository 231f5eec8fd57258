format: 1
name: turn_off_faucet
description: Turn the faucet's lever over its spout, which stops the water.
camera: front
arms: [left]
prompts:
  short:
    - Turn off the faucet by swinging its {lever} over the spout.
    - Push the {lever} in line with the spout to stop the water.
  detailed:
    - >-
      The {actor} pushes the faucet's {lever} sideways until it lies over the spout, and the water stops running. The
      camera does not move.
    - >-
      The {actor} reaches for the {lever} and turns it to its stop above the spout, which shuts off the water. The
      camera stays still.
steps:
  - contact: {touching: [gripper, lever]}
  - shut: &shut {joint: lever, within: [-0.3, 0.05]}
goal: {all: [*shut, {handled: lever}], hold: 0.5}
expert:
  - {push: lever, to: 0}
vary:
  episodes: 8
  objects:
    faucet: {models: [faucet], anywhere: true}
    lever: {models: [red_lever, blue_lever], with: faucet, raised: 0.16, joint: [-1.3, -0.9]}
