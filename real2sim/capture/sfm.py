"""Finding the cameras of photos with pycolmap: `python -m real2sim.capture.sfm FOLDER`.

It runs in a process of its own. pycolmap brings another zlib, with which Pillow aborts when it saves a PNG.
"""

from __future__ import annotations

import sys
from itertools import combinations
from pathlib import Path

from wmbench.scoring.parallel.worker_main import end_with_parent

PHOTOS, MODEL = "photos", "sparse"
FEATURES, PEAK = 3000, 0.003  # a photo's most; the contrast of one is half of COLMAP's, since tables are plain
RATIO = 0.9  # COLMAP's 0.8 loses photos of a repeating texture
ALL_PAIRS = 20  # photos; among more, a pair is matched if they are near in order, or both among so many spread ones
NEAR = 4


def choose_pairs(count: int) -> list[tuple[int, int]]:
    spread = {number * count // ALL_PAIRS for number in range(ALL_PAIRS)}
    return [(a, b) for a, b in combinations(range(count), 2) if b - a <= NEAR or {a, b} <= spread]


def main(folder: Path) -> None:
    """Reconstruct the photos in a folder, and write the largest model, if there is any."""
    import pycolmap

    database, listed, photos = folder / "features.db", folder / "pairs.txt", folder / PHOTOS
    names = [path.relative_to(photos).as_posix() for path in sorted(photos.glob("*/[!.]*"), key=lambda path: path.name)]
    listed.write_text("".join(f"{names[a]} {names[b]}\n" for a, b in choose_pairs(len(names))))
    pycolmap.set_random_seed(0)
    finding, matching = pycolmap.FeatureExtractionOptions(), pycolmap.FeatureMatchingOptions()
    finding.sift.max_num_features, finding.sift.peak_threshold, matching.sift.max_ratio = FEATURES, PEAK, RATIO
    pycolmap.extract_features(database, photos, names, pycolmap.CameraMode.PER_FOLDER, extraction_options=finding)
    pycolmap.match_image_pairs(database, matching, pycolmap.ImportedPairingOptions(match_list_path=listed))
    mapping = pycolmap.IncrementalPipelineOptions(random_seed=0, min_model_size=3)
    if models := pycolmap.incremental_mapping(database, photos, folder / "models", mapping):
        (folder / MODEL).mkdir()
        max(models.values(), key=lambda model: model.num_reg_images()).write(folder / MODEL)


if __name__ == "__main__":
    end_with_parent()
    main(Path(sys.argv[1]))
