format: 1
name: tabletop-human
description: The scenes of tabletop, with a human hand.
like: ../tabletop
extractor: retarget
