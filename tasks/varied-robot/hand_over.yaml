format: 1
name: hand_over
description: Pick up the named object with one hand, and pass it to the other in the air.
camera: front
arms: [left, right]
prompts:
  short:
    - Pick up the {item} and hand it over in the air.
    - Lift the {item} and pass it from one grip to the other.
  detailed:
    - >-
      One of the {actor} picks up the {item} by one end and holds it out. The other takes its free end and keeps hold of
      it, while the first lets go. The camera does not move.
    - >-
      The {actor} pass the {item} from one to the other above the table: the nearer lifts it, the other grips it, and
      the first releases it. The camera stays still.
steps:
  - grasp: {grasped: item}
  - lift: {lifted: item, by: 0.03}
  - meet: {grasped: item, arms: 2}
  - pass: {handed_over: item}
goal: {all: [{handed_over: item}, {lifted: item, by: 0.03}], hold: 0.5}
expert:
  - hand_over: item
vary:
  episodes: 8
  objects:
    item: {models: [toothpaste_carton, foil_carton, carrot], anywhere: true}
