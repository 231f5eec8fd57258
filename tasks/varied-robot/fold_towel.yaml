format: 1
name: fold_towel
description: Fold the towel in half.
camera: front
arms: [left]
prompts:
  short:
    - Fold the {towel} in half.
    - Fold the {towel}, short edge to short edge.
  detailed:
    - >-
      The {actor} pinches a short edge of the {towel}, lays it on the opposite edge to fold it in half, and lets go. The
      camera does not move.
    - >-
      The {actor} lifts one end of the {towel}, carries it over to the other end and releases it there. The camera stays
      still.
steps:
  - contact: {touching: [gripper, towel]}
  - lift: {lifted: towel, by: 0.04}
  - fold: &folded {folded: towel, within: 0.1}
goal: {all: [*folded, {released: towel}], hold: 0.5}
expert:
  - fold: towel
vary:
  episodes: 8
  objects:
    towel: {models: [blue_towel, green_towel, red_towel], anywhere: true}
