format: 1
name: fold_towel_two_hands
description: Fold the towel in half, with one hand at each corner.
camera: front
arms: [left, right]
prompts:
  short:
    - Take the {towel} by two corners and fold it in half.
    - Fold the {towel} from both sides at once, short edge to short edge.
  detailed:
    - >-
      The {actor} each pinch one corner of a short edge of the {towel}, lay that edge on the opposite one together, and
      let go. The camera does not move.
    - >-
      The {actor} lift one end of the {towel} by its two corners, carry it over to the other end and release it there.
      The camera stays still.
steps:
  - grasp: {grasped: towel, arms: 2}
  - lift: &lift {all: [{lifted: towel, by: 0.04}, {grasped: towel, arms: 2}], hold: 0.1}
  - fold: &folded {folded: towel, within: 0.1}
goal: {all: [*folded, {ever: *lift}, {released: towel}], hold: 0.5}
expert:
  - fold: towel
vary:
  episodes: 8
  objects:  # its short edges run from one arm's side to the other's
    towel: {models: [orange_towel, purple_towel], x: [0.48, 0.67], y: [-0.22, 0.22], yaw: [0.85, 2.3]}
