"""A scripted agent and scripted policies for `pick_cube`. They know only what they are shown and told."""

import base64
import json
import os
import re
import sys

import cv2
import numpy as np

HUES = {"red": 1, "yellow": 24, "green": 66, "blue": 112}  # of OpenCV's 180
CUBE = 0.04  # m
WORKSPACE = ((0.35, -0.3), (0.85, 0.32))  # m


def find_cube(picture, task, camera, table):
    """Locate the middle of the cube that `task` names, by its colour. Return None if it is not seen."""
    hue, saturation, value = cv2.split(cv2.cvtColor(picture, cv2.COLOR_RGB2HSV).astype(int))
    wanted = HUES[re.search("|".join(HUES), task)[0]]
    v, u = np.nonzero((abs((hue - wanted + 90) % 180 - 90) < 10) & (saturation > 165) & (value > 50))
    rays = np.column_stack([(u - camera["cx"]) / camera["fx"], (v - camera["cy"]) / camera["fy"], np.ones(len(u))])
    rays = rays @ np.transpose(camera["rotation"])
    points = camera["position"] + rays * (table + CUBE / 2 - camera["position"][2]) / rays[:, 2:]
    points = points[((points[:, :2] > WORKSPACE[0]) & (points[:, :2] < WORKSPACE[1])).all(axis=1)]
    return np.median(points, axis=0) if len(points) > 5 else None


def server(out, *options):
    """Describe the server's command to the SDK's client."""
    from mcp import StdioServerParameters

    arguments = ["-m", "wmbench", "agent", "--suite", "sim-robot", "--out", str(out), *options]
    return StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))


async def pick_cube(client, lift=True):
    """Look, take the cube and finish, through a client of the MCP SDK."""
    text, image = (await client.call_tool("look")).content
    seen = json.loads(text.text)
    picture = cv2.imdecode(np.frombuffer(base64.b64decode(image.data), np.uint8), cv2.IMREAD_COLOR)[..., ::-1]
    if (cube := find_cube(picture, seen["task"], seen["camera"], seen["table_z"])) is None:
        return await client.call_tool("finish", {"done": False})
    x, y, z = cube.round(3).tolist()
    await client.call_tool("move", {"x": x, "y": y, "z": z + 0.1})
    await client.call_tool("move", {"z": z})
    await client.call_tool("grip", {"opening": "close"})
    if lift:
        await client.call_tool("move", {"z": 0.1, "relative": True})
    return await client.call_tool("finish")


class Picker:
    """A policy that looks for the cube before each move towards it. Its aim is off by `sigma` metres each way."""

    control, rate, cameras, width = "end_effector", 5, ("main",), 480
    STEPS = 30  # that it needs

    def __init__(self, sigma):
        from wmbench import load_suite

        episode = load_suite("sim-robot").episode("pick_cube", 0)  # all have this camera and table
        camera = episode.camera.resized(self.width, self.width * 9 // 16)
        self.camera = vars(camera) | {"position": camera.position, "rotation": camera.rotation}
        self.sigma, self.table = sigma, episode.scene.table.height

    def reset(self, episode):
        self.error = np.random.default_rng([episode, round(1000 * self.sigma)]).normal(0, self.sigma, 3) * (1, 1, 0)
        self.moves, self.cube, self.last = 0, np.array([0.55, 0, self.table + CUBE / 2]), None

    def __call__(self, observation):
        if self.moves < 2:
            seen = find_cube(observation["pixels"]["main"], observation["task"], self.camera, self.table)
            self.cube = self.cube if seen is None else seen
        height, opening = [(0.12, 0.08), (0, 0.08), (0, 0), (0.12, 0)][min(self.moves, 3)]
        start = observation["tool"] if self.last is None else self.last
        self.moves, self.last = self.moves + 1, np.r_[self.cube + self.error + (0, 0, height), start[3:7], opening]
        return start + (1 - np.cos(np.linspace(0, np.pi, 7)[1:, None])) / 2 * (self.last - start)
