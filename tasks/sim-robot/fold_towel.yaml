format: 1
name: fold_towel
description: Fold the towel in half.
camera: front
arms: [left]
prompt: >-
  The {actor} pinches the left edge of the {towel}, lays it on the right edge to fold it in half, and lets go.
  The camera does not move.
steps:
  - contact: {touching: [gripper, towel]}
  - lift: {lifted: towel, by: 0.04}
  - fold: &folded {folded: towel, within: 0.1}
goal: {all: [*folded, {released: towel}], hold: 0.5}
expert:
  - fold: towel
vary:
  episodes: 20
  objects:
    towel: {models: [blue_towel, green_towel, red_towel], x: [0.55, 0.63], y: [-0.1, 0.0], yaw: [-0.2, 0.2]}
