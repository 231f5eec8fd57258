"""The simulator's process. It reads requests as lines of JSON, answers likewise, and ends when its input does."""

from __future__ import annotations

import json
import os
import sys
import threading
import traceback
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any, NoReturn

import numpy as np

from wmbench.sim.physx.server.stepping import run_program
from wmbench.sim.physx.server.world import Layout, Simulator

MARK = "wmbench answers "  # any other line was printed by a launcher
# In a request's folder. Arrays go through files, which any version of numpy reads.
PROGRAM, RECORD, PICTURE = "program.npz", "record.npz", "{}.npy"


def serve(factory: str) -> NoReturn:
    """Answer requests with the simulator whose class is `factory`, as `module:name`."""
    inward, outward = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    del sys.argv[1:]  # Isaac Sim would take them for its own
    inbox: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_listen, args=(inward, inbox), daemon=True).start()
    simulator = None
    while True:
        request = json.loads(inbox.get())
        try:
            module, _, name = factory.partition(":")
            simulator = simulator or getattr(import_module(module), name)()
            answer = _handle(simulator, **request)
        except Exception as error:  # noqa: BLE001 (the other side raises it)
            traceback.print_exc()
            answer = {"error": f"{type(error).__name__}: {error}"}
        print(f"\n{MARK}{json.dumps(answer)}", file=outward, flush=True)


def _handle(simulator: Simulator, verb: str, folder: str = "", **details: Any) -> dict[str, Any]:
    if verb == "execute":
        with np.load(Path(folder, PROGRAM)) as program, simulator.open(Layout(**details)) as world:
            record: dict[str, Any] = run_program(world, dict(program))
        np.savez(Path(folder, RECORD), **record)
    elif verb == "film":
        for number, picture in enumerate(simulator.film(**details)):
            np.save(Path(folder, PICTURE.format(number)), picture)
    return simulator.describe() if verb == "describe" else {}


def _listen(pipe: IO[str], inbox: SimpleQueue[str]) -> NoReturn:
    for line in pipe:
        inbox.put(line)
    os._exit(0)
