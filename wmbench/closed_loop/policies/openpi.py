"""A policy on a server that speaks openpi's protocol: msgpack over a WebSocket.

The server first sends its metadata, and then answers each observation with `actions`. A text frame is an error.
"""

from __future__ import annotations

import os
import time
from contextlib import ExitStack, suppress
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from wmbench.closed_loop.cameras import MAIN, WRIST
from wmbench.closed_loop.observation import Observation
from wmbench.closed_loop.policies.names import name_policy
from wmbench.closed_loop.policies.protocol import BAD_ACTION, PolicyError, UnavailableError
from wmbench.core.geometry import Array
from wmbench.core.robot.model import RobotModel
from wmbench.utils.errors import WmbenchError, require, unknown
from wmbench.utils.user_code import shorten

DROID, DEMOS = FORMATS = ("droid", "demos")
RATES = {DROID: 15.0, DEMOS: 10.0}
SIDE = 224  # px of the square that each picture is padded to
KEY_VARIABLE = "OPENPI_API_KEY"
PATIENCE, RETRY = 60.0, 0.5  # s for which a server may be too busy to greet, and between two tries
GRACE = 5.0  # s for which it may refuse connections
LARGEST_ANSWER = 2**28  # bytes


class OpenpiPolicy:
    """A client of one server. Each episode has a connection of its own, since the protocol has no reset.

    Args:
        address: Such as `ws://localhost:8000`.
        format: `droid` has DROID's keys, and a gripper from 0 (open) to 1. `demos` has the keys `observation/image`,
            `observation/wrist_image` and `observation/state`, and the numbers of `wmbench demos`.
    """

    width = 2 * SIDE

    def __init__(self, address: str, format: str = DROID) -> None:
        require(["websockets", "msgpack"], "A policy server", "openpi")
        if format not in FORMATS:
            raise unknown("format", str(format), FORMATS)
        self._address, self._format, self._held = address, format, ExitStack()
        self._connection: Any = None
        said = self._connect()
        self.control, self.rate = said.get("control"), said.get("rate", RATES[format])
        self.cameras, self.guesses_control = said.get("cameras"), self.control is None
        self._metadata, self._used = repr(said), False  # the text enters the policy's hash

    def reset(self, robot: RobotModel) -> None:
        self._robot = robot
        if self._used:
            self._connect()
        self._used = True

    def __call__(self, observation: Observation) -> Any:
        from websockets.exceptions import ConnectionClosed

        try:
            self._connection.send(pack(self._to_request(observation)))
            reply = self._connection.recv()
        except ConnectionClosed as error:
            raise PolicyError(f"The server closed the connection ({error}).") from error
        if isinstance(reply, str):
            last = shorten(reply.strip().rpartition("\n")[2]).rstrip(".")
            raise PolicyError(f"The server reported an error: {last}.", trace=reply)
        answer = unpack(reply)
        if not isinstance(answer, dict) or "actions" not in answer:
            raise PolicyError("The server's answer has no `actions`.", BAD_ACTION)
        return self._from_droid(answer["actions"]) if self._format == DROID else answer["actions"]

    def close(self) -> None:
        self._held.close()

    def _to_request(self, observation: Observation) -> dict[str, Any]:
        pictures = {name: _padded(picture) for name, picture in observation.get("pixels", {}).items()}
        state = observation["agent_pos"]
        if self._format == DEMOS:
            keys = {"image" if name == MAIN else f"{name}_image": picture for name, picture in pictures.items()}
            keys["state"] = state
        elif len(state) > self._robot.dof + 1:
            raise PolicyError("DROID's format has one arm, and this task two. See --option format=demos.", BAD_ACTION)
        else:
            closed = np.clip(1 - state[-1:] / self._robot.gripper.max_opening, 0, 1)
            names = {MAIN: "exterior_image_1_left", WRIST: "wrist_image_left"}
            keys = {key: pictures.get(name, np.zeros((SIDE, SIDE, 3), np.uint8)) for name, key in names.items()}
            keys |= {"joint_position": state[:-1], "gripper_position": closed}
        return {f"observation/{key}": value for key, value in keys.items()} | {"prompt": observation["task"]}

    def _from_droid(self, actions: Any) -> Any:
        """Turn the gripper's 0 to 1 into open or closed, as openpi's own DROID client does."""
        with suppress(TypeError, ValueError, IndexError):  # whoever reads the actions says what is wrong with them
            actions = np.array(actions, float)
            opening = np.where(actions[..., -1] > 0.5, 0.0, self._robot.gripper.max_opening)
            actions[..., -1] = np.where(np.isfinite(actions[..., -1]), opening, actions[..., -1])
        return actions

    def _connect(self) -> dict[str, Any]:
        """Open a new connection, and return the server's metadata."""
        from websockets.exceptions import WebSocketException
        from websockets.sync.client import connect

        self.close()
        key, until = os.environ.get(KEY_VARIABLE), time.monotonic() + GRACE * bool(self._connection)
        while True:
            try:
                opening = connect(
                    self._address,
                    additional_headers={"Authorization": f"Api-Key {key}"} if key else None,
                    compression=None,
                    max_size=LARGEST_ANSWER,
                    ping_interval=None,  # a server that is computing answers none
                    proxy=None,
                    open_timeout=PATIENCE,
                    close_timeout=RETRY,
                )
                self._connection = self._held.enter_context(opening)
                greeting = self._connection.recv(PATIENCE)
                break
            except (OSError, ValueError, WebSocketException) as error:
                if time.monotonic() >= until:
                    cause = str(error).replace(self._address, name_policy(self._address)) or "it sent no metadata"
                    way_out = "Start it, and run the same command again."
                    raise UnavailableError(f"Cannot reach {name_policy(self._address)}: {cause}. {way_out}") from None
                time.sleep(RETRY)
        with suppress(TypeError, ValueError):
            if isinstance(metadata := unpack(greeting), dict):
                return metadata
        raise WmbenchError(f"{name_policy(self._address)} does not speak openpi's protocol: it sent no metadata.")


def pack(content: Any) -> bytes:
    import msgpack

    def encode(array: Array) -> dict[bytes, Any]:
        return {b"__ndarray__": True, b"data": array.tobytes(), b"dtype": array.dtype.str, b"shape": array.shape}

    return msgpack.packb(content, default=encode)


def unpack(message: bytes) -> Any:
    import msgpack

    def decode(entry: dict[Any, Any]) -> Any:
        if b"__ndarray__" in entry:  # `frombuffer` refuses a dtype of objects
            return np.frombuffer(entry[b"data"], entry[b"dtype"]).reshape(entry[b"shape"])
        return entry[b"data"] if b"__npgeneric__" in entry else entry

    return msgpack.unpackb(message, object_hook=decode, strict_map_key=False)


def _padded(picture: Array) -> Array:
    return np.asarray(ImageOps.pad(Image.fromarray(picture), (SIDE, SIDE), Image.Resampling.BILINEAR))
