format: 1
name: put_on_plate
camera: front
arms: [left]
prompts:
  short:
    - Put the {item} on the {plate}.
    - Move the {item} onto the {plate}.
  detailed:
    - The {actor} picks up the {item}, lays it on the {plate} and lets go. The camera does not move.
    - The {actor} carries the {item} over to the {plate}, sets it down there and releases it. The camera stays still.
steps:
  - contact: {touching: [gripper, item]}
  - lift: &lift {all: [{lifted: item, by: 0.02}, {grasped: item}], hold: 0.1}
  - place: {resting_on: [item, plate]}
goal: {all: [{ever: *lift}, {resting_on: [item, plate]}, {released: item}, {touching: [plate, table]}], hold: 0.5}
expert:
  - grasp: item
  - {put: item, to: plate}
vary:
  layouts: 4
  objects:
    item: {models: [purple_bar, orange_bar, black_bar, steel_can], anywhere: true}
    plate: {models: [white_plate, pink_plate], anywhere: true}
