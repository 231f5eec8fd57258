format: 1
name: put_on_plate
description: Put the object on the named plate and let go.
camera: front
arms: [left]
prompts:
  short:
    - Put the {item} on the {plate}.
    - Move the {item} onto the {plate}.
  detailed:
    - The {actor} picks up the {item}, lays it on the {plate} and lets go. The camera does not move.
    - >-
      The {actor} lifts the {item}, carries it over to the {plate}, sets it down there and releases it. The camera stays
      still.
steps:
  - contact: {touching: [gripper, item]}
  - lift: &lift {all: [{lifted: item, by: 0.02}, {grasped: item}], hold: 0.1}
  - place: {resting_on: [item, plate]}
goal:
  all:
    - ever: *lift
    - resting_on: [item, plate]
    - released: item
    - touching: [plate, table]
  hold: 0.5
expert:
  - grasp: item
  - {put: item, to: plate}
vary:
  episodes: 8
  swap: [plate, other]
  objects:
    plate: {models: &plates [white_plate, blue_plate, pink_plate], anywhere: true}
    other: {models: *plates, anywhere: true}
    item: {models: [yellow_banana, red_apple, green_apple, lemon, mandarin], anywhere: true}
