format: 1
name: varied-human
description: The scenes of varied-robot, with a human hand.
like: ../varied-robot
extractor: retarget
