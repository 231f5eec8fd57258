format: 1
name: fold_shirt
description: Fold the shirt in half, hem to collar.
camera: front
arms: [left]
prompts:
  short:
    - Fold the {shirt} in half, hem to collar.
    - Fold the bottom of the {shirt} up to its neck.
  detailed:
    - >-
      The {actor} pinches the bottom hem of the {shirt}, lays it on the collar to fold it in half, and lets go. The
      camera does not move.
    - >-
      The {actor} lifts the lower edge of the {shirt}, carries it up to the shoulders and releases it there. The camera
      stays still.
steps:
  - contact: {touching: [gripper, shirt]}
  - lift: {lifted: shirt, by: 0.04}
  - fold: &folded {folded: shirt, within: 0.1}
goal: {all: [*folded, {released: shirt}], hold: 0.5}
expert:
  - fold: shirt
vary:
  episodes: 8
  objects:
    shirt: {models: [yellow_shirt, red_shirt, blue_shirt], anywhere: true}
