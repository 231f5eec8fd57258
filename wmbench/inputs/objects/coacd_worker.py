"""CoACD, as a program: `python coacd_worker.py MESHES.npz HULLS.npz TOLERANCE`.

It runs apart because it ends its process on some meshes, ignores Ctrl-C, and brings its own OpenMP.
"""

import sys

import coacd
import numpy as np

# Its own defaults search twenty times as long, for a few pieces fewer.
SEARCH = {"mcts_nodes": 8, "mcts_iterations": 30, "mcts_max_depth": 2, "resolution": 1000, "seed": 0}


def main(source: str, target: str, tolerance: str) -> None:
    coacd.set_log_level("error")
    with np.load(source) as arrays:
        meshes = [coacd.Mesh(arrays[f"arr_{n}"], arrays[f"arr_{n + 1}"]) for n in range(0, len(arrays), 2)]
    pieces = (piece for mesh in meshes for piece in coacd.run_coacd(mesh, float(tolerance), real_metric=True, **SEARCH))
    np.savez(target, *(vertices for vertices, _ in pieces))


if __name__ == "__main__":
    main(*sys.argv[1:])
