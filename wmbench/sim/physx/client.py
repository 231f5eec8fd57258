"""A simulator's process, seen from outside. It is started once, and again only after it has failed."""

from __future__ import annotations

import atexit
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from wmbench.sim.physx.server.serve import MARK
from wmbench.utils.errors import WmbenchError

LOG_SHOWN = 600  # bytes from the end of what a process printed before it died
# Only the package is made importable: the folder that holds it may have libraries built for another Python.
# Its `__init__` is not run, since that needs more than numpy.
_PROGRAM = (
    "import sys, types; sys.modules['wmbench'] = m = types.ModuleType('wmbench'); m.__path__ = [sys.argv[1]]; "
    "from wmbench.sim.physx.server.serve import serve; serve(sys.argv[2])"
)
_PACKAGE = Path(__file__).parents[2]
_OWN_PYTHON = ("PYTHONPATH", "PYTHONHOME", "PYTHONEXE", "VIRTUAL_ENV", "CONDA_PREFIX")


class Client:
    def __init__(self, python: str, simulator: str) -> None:
        self._python, self._simulator = python, simulator
        self._process: subprocess.Popen[str] | None = None
        self._lock = threading.Lock()
        atexit.register(self.close)

    def ask(self, verb: str, **details: Any) -> dict[str, Any]:
        """Send a request and return the answer, or raise `RuntimeError` with the simulator's own words."""
        with self._lock:
            try:
                return self._ask(json.dumps({"verb": verb, **details}))
            except BaseException:
                self.close()  # it may be in any state, or still owe this answer
                raise

    def close(self) -> None:
        process, self._process = self._process, None
        if process and process.stdin and process.stdout:
            with suppress(OSError):
                process.stdin.close()  # which also ends a simulator that a launcher script has started
            with suppress(subprocess.TimeoutExpired):
                process.wait(5)
            process.kill()
            process.stdout.close()
            self._log.close()
            self._scratch.cleanup()

    def _ask(self, request: str) -> dict[str, Any]:
        if self._process and self._process.poll() is not None:
            self.close()
        process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        with suppress(OSError):  # if it is dead, that shows below
            print(request, file=process.stdin, flush=True)
        for line in process.stdout:
            if line.startswith(MARK):
                answer = json.loads(line.removeprefix(MARK))
                if "error" in answer:
                    raise RuntimeError(answer["error"])
                return answer
        if sys.platform != "win32" and process.wait() == -signal.SIGKILL:
            raise RuntimeError("its process was killed, perhaps for lack of memory") from MemoryError()
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - LOG_SHOWN))
        lines = self._log.read().decode(errors="replace").strip().splitlines() or ["it printed nothing"]
        raise RuntimeError(f"its process ended with status {process.wait()}: {lines[-1]}")

    def _start(self) -> subprocess.Popen[str]:
        self._scratch = tempfile.TemporaryDirectory(prefix="wmbench-", ignore_cleanup_errors=True)  # for stray files
        environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ, "TMPDIR": self._scratch.name}
        if self._python != sys.executable:
            environment = {name: value for name, value in environment.items() if name not in _OWN_PYTHON}
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (it is closed with the process)
        return subprocess.Popen(
            [self._python, "-P", "-c", _PROGRAM, str(_PACKAGE), self._simulator],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=environment,
            encoding="utf-8",
            errors="replace",
        )


@cache
def client_for(python: str, simulator: str) -> Client:
    """Return this process's one client for a simulator."""
    return Client(python, simulator)


def find_python(variable: str, advice: str) -> str:
    """Find the program that an environment variable names, or raise `WmbenchError` with `advice`."""
    named = os.environ[variable]
    if (found := shutil.which(str(Path(named).expanduser()))) is None:
        raise WmbenchError(f"{variable} names {named}, which is not a program. {advice}")
    return str(Path(found).absolute())  # not resolved: a virtual environment's Python is a link
