"""The inside of a worker process. It answers on its standard output, and ends when its standard input does."""

from __future__ import annotations

import ctypes
import os
import pickle
import signal
import sys
import threading
from collections.abc import Iterator
from queue import SimpleQueue
from typing import IO, NoReturn

from wmbench.utils.errors import WmbenchError

GREETING = b"wmbench worker\n"  # whatever comes before it was printed by someone else
LOADED = b"loaded"
_LENGTH = 8  # bytes before each message
_PR_SET_PDEATHSIG = 1


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(_LENGTH) + message)
    pipe.flush()


def messages(pipe: IO[bytes]) -> Iterator[bytes]:
    """Until the other side is gone."""
    while len(head := pipe.read(_LENGTH)) == _LENGTH:
        message = pipe.read(length := int.from_bytes(head))
        if len(message) < length:
            return
        yield message


def end_with_parent() -> None:
    """Have Linux kill this process when its parent ends, in whatever way."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def serve(torch_threads: int) -> NoReturn:
    inward, outward = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a part prints must reach neither the answers nor the output of --json
    end_with_parent()  # the listener cannot act while compiled code holds the interpreter
    inbox: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(inward, inbox), daemon=True).start()
    try:
        outward.write(GREETING)
        _work(inbox, outward, torch_threads)
    except BrokenPipeError:
        os._exit(0)


def _listen(pipe: IO[bytes], inbox: SimpleQueue[bytes]) -> NoReturn:
    for message in messages(pipe):
        inbox.put(message)
    os._exit(0)


def _work(inbox: SimpleQueue[bytes], pipe: IO[bytes], torch_threads: int) -> NoReturn:
    from wmbench.scoring.parallel.worker_context import Shop

    shop = Shop()
    while True:
        try:
            message = inbox.get()
            try:
                order = pickle.loads(message)
            except (ImportError, AttributeError, TypeError) as error:
                raise WmbenchError(f"A worker has other wmbench code than this command: {error}.") from error
            shop.load(order)
            if torch_threads > 1 and (torch := sys.modules.get("torch")):
                torch.set_num_threads(torch_threads)
            send(pipe, LOADED)
            answer = order.run(shop)
        except WmbenchError as error:
            answer = WmbenchError(str(error))
        send(pipe, pickle.dumps(answer))
