"""The kinds of case, and the probes that they serve."""

EXPERT, SMALL, LARGE, BORROWED, NOISY, TELEOPERATED = "expert", "small", "large", "borrowed", "noisy", "teleoperated"
BESIDE, ABOVE, SPOILED, PUSHED, DROPPED, CARRIED = "beside", "above", "spoiled", "pushed", "dropped", "carried"
TRANSFER = "transfer"

PROBES = {
    "sensitivity": (SMALL, LARGE),
    "variation": (BORROWED,),
    "diversity": (EXPERT, NOISY, TELEOPERATED),
    "grounding": (BESIDE, ABOVE),
    "dynamics": (PUSHED, DROPPED, CARRIED),
}
KINDS = (*(kind for kinds in PROBES.values() for kind in kinds), SPOILED)
PLAIN_FAILURES = (BORROWED, BESIDE, ABOVE, SPOILED)  # the others may fail by a hair, which no video would show
