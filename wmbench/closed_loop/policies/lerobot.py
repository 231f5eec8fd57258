"""A checkpoint of LeRobot as a policy, with the pre- and post-processing that was saved beside it."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from wmbench.closed_loop.cameras import MAIN, WRIST
from wmbench.closed_loop.observation import Observation
from wmbench.closed_loop.policies.protocol import BAD_ACTION, PolicyError
from wmbench.core.geometry import Array
from wmbench.core.robot.model import RobotModel
from wmbench.synthetic.filming.settings import DEMOS_FILM, WIDTHS
from wmbench.utils.device import wanted_device
from wmbench.utils.errors import WmbenchError, require

CONFIG, TRAINING = "config.json", "train_config.json"
BELOW = ("", "pretrained_model", "checkpoints/last/pretrained_model")  # where a folder of training has the checkpoint
PICTURES = (MAIN, WRIST, f"left_{WRIST}", f"right_{WRIST}")


class LeRobotPolicy:
    """A checkpoint that takes pictures and `observation.state`. It keeps its own queue of actions.

    Args:
        checkpoint: Its folder, or its id on the Hugging Face Hub.
        shown: By the last part of an image feature's name, the picture that it gets, as in `top="main"`.
            By default a name with `wrist` in it gets a wrist's picture, and any other the scene's.
    """

    def __init__(self, checkpoint: str, **shown: str) -> None:
        self._source = source = _locate(checkpoint)  # one from the Hub names its commit, for the policy's hash
        require(["lerobot"], f"The checkpoint {checkpoint}", "lerobot")
        import torch
        from lerobot.configs.policies import PreTrainedConfig
        from lerobot.policies.factory import get_policy_class, make_pre_post_processors

        config = PreTrainedConfig.from_pretrained(source)
        config.device = wanted_device(None) or ("cuda" if torch.cuda.is_available() else "cpu")
        self._shapes = {key: tuple(feature.shape) for key, feature in config.image_features.items()}
        self._shown = _match_pictures(list(self._shapes), shown)
        self._states = config.robot_state_feature.shape[0] if config.robot_state_feature else None
        self._policy = get_policy_class(config.type).from_pretrained(source, config=config).eval()
        on_device = {"device_processor": {"device": config.device}}
        self._before, self._after = make_pre_post_processors(config, source, preprocessor_overrides=on_device)
        self.cameras = tuple({MAIN if name == MAIN else WRIST: None for name in self._shown.values()})
        widest = max((shape[-1] for shape in self._shapes.values()), default=DEMOS_FILM.width)
        self.width, self.rate = int(np.clip(widest + widest % 2, *WIDTHS)), _rate_of_dataset(Path(source))

    def reset(self, robot: RobotModel) -> None:
        self._of_one_arm = robot.dof + 1
        for part in (self._policy, self._before, self._after):
            part.reset()

    def __call__(self, observation: Observation) -> Array:
        import torch

        state, pixels = observation["agent_pos"], observation.get("pixels", {})
        # Demos of tasks with one arm and with two have zeros for the arm that is absent.
        absent = self._of_one_arm * (self._states == 2 * len(state) == 2 * self._of_one_arm)
        if self._states not in (None, len(state) + absent):
            cause = f"The checkpoint takes a state of {self._states} numbers, and this scene's has {len(state)}."
            raise PolicyError(f"{cause} Check --robot and --task.", BAD_ACTION)
        batch: dict[str, Any] = {"observation.state": torch.from_numpy(np.pad(state, (0, absent)))[None]}
        for key, (_, height, width) in self._shapes.items():
            if (picture := pixels.get(self._shown[key])) is None:
                raise PolicyError(f"{key} needs the picture {self._shown[key]}, which is not drawn.", BAD_ACTION)
            picture = cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)
            batch[key] = torch.from_numpy(picture).permute(2, 0, 1)[None].float() / 255
        with torch.inference_mode():
            action = self._after(self._policy.select_action(self._before(batch | {"task": [observation["task"]]})))
        numbers = action[0].double().cpu().numpy()
        return numbers[: len(numbers) // 2] if absent else numbers


def _locate(checkpoint: str) -> str:
    if not Path(checkpoint).is_dir():
        if Path(checkpoint).parent.is_dir():  # a slip in a local path is not looked up on the Hub
            raise WmbenchError(f"There is no folder {checkpoint}.")
        require(["lerobot"], f"There is no folder {checkpoint}. A checkpoint of the Hub", "lerobot")
        from huggingface_hub import snapshot_download

        checkpoint = snapshot_download(checkpoint, ignore_patterns=["*.mp4", "*.gif", "training_state/*"])
    for folder in (Path(checkpoint, below) for below in BELOW):
        if (folder / CONFIG).is_file():
            return str(folder)
    raise WmbenchError(f"{checkpoint} is no LeRobot checkpoint: it has no {CONFIG}. Give its pretrained_model folder.")


def _match_pictures(keys: list[str], shown: dict[str, str]) -> dict[str, str]:
    names = {key: key.rpartition(".")[2] for key in keys}
    if strange := [name for name, picture in shown.items() if name not in names.values() or picture not in PICTURES]:
        choices = f"The checkpoint has {', '.join(names.values()) or 'none'}; the pictures are {', '.join(PICTURES)}."
        raise WmbenchError(f"--option {strange[0]} must give an image feature its picture. {choices}")
    guesses = {name: MAIN if WRIST not in name else WRIST for name in names.values()}
    if list(guesses.values()).count(WRIST) == 2:
        guesses |= {
            name: f"{side}_{WRIST}" for name in guesses for side in ("left", "right") if side in name and WRIST in name
        }
    return {key: (guesses | shown)[name] for key, name in names.items()}


def _rate_of_dataset(folder: Path) -> float:
    """Return the fps of the dataset that a checkpoint was trained on, if it is at hand, or else that of the demos."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        root = json.loads((folder / TRAINING).read_bytes())["dataset"]["root"]
        return float(json.loads(Path(root, "meta", "info.json").read_bytes())["fps"])
    return float(DEMOS_FILM.fps)
