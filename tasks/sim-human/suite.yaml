format: 1
name: sim-human
description: The scenes of sim-robot, with a human hand.
like: ../sim-robot
extractor: retarget
