format: 1
name: discard_trash
camera: side
steps:
  - contact: {touching: [gripper, item]}
  - lift: {lifted: item, by: 0.1}
  - place: {all: [{inside: [item, bin]}, {released: item}]}
goal: {all: [{inside: [item, bin]}, {released: item}, {upright: bin, within: 0.5236}], hold: 0.5}
episodes:
  - number: 0
    first_frame: frames/discard_trash.png
    prompt: The robot arm picks up the yellow cube and drops it into the blue bin.
    joints: [0, -0.27, 0, -2.17, 0, 1.9, 0.785]
    objects:
      item: {model: cube, at: [0.44, 0.2]}
      bin: {model: bin, at: [0.66, 0.05]}
