format: 1
name: cut_sausage
description: Cut the named sausage in two with the knife.
camera: front
arms: [left]
prompts:
  short:
    - Cut the {sausage} in half with the {knife}.
    - Take the {knife} and cut through the middle of the {sausage}.
  detailed:
    - >-
      The {actor} picks up the {knife} by its handle, presses its edge down through the middle of the {sausage}, and
      raises it again. The camera does not move.
    - >-
      The {actor} grips the {knife}, carries its blade across the {sausage} on the board and cuts that into two halves.
      The camera stays still.
steps:
  - grasp: {grasped: knife}
  - lift: &lift {all: [{grasped: knife}, {lifted: knife, by: 0.01}], hold: 0.1}
  - contact: &contact
      all: [{grasped: knife}, {any: [{touching: [knife, sausage]}, {touching: [knife, sausage_half]}]}]
  - cut: {cut: sausage}
goal:
  all:
    - cut: sausage
    - ever: *lift
    - ever: *contact
    - {stayed: sausage, within: 0.15}
    - {stayed: sausage_half, within: 0.15}
    - not: {touching: [knife, floor]}
  hold: 0.5
expert:
  - {grasp: knife, part: handle}
  - {cut: sausage, with: knife}
vary:
  episodes: 8
  distractors:
    count: [2, 3]
    alike: 1
    models: [brown_sausage, red_sausage, white_sausage, red_apple, green_apple, lemon, mandarin, yellow_sponge, white_mug,
      blue_mug, green_can, blue_cup]
  objects:
    board: {models: [cutting_board], anywhere: true}
    sausage: {models: [brown_sausage, red_sausage, white_sausage], with: board, raised: 0.012, x: [-0.02, 0.02], y: [-0.02, 0.02], yaw: [-0.4, 0.4]}
    knife: {models: [knife], anywhere: true}
