import threading
from contextlib import contextmanager
from functools import partial

import msgpack
import numpy as np
import pytest
from websockets.sync.server import serve

import wmbench
from wmbench.closed_loop.policies.openpi import OpenpiPolicy


def to_wire(array):
    return {b"__ndarray__": True, b"data": array.tobytes(), b"dtype": array.dtype.str, b"shape": array.shape}


def from_wire(entry):
    return np.frombuffer(entry[b"data"], entry[b"dtype"]).reshape(entry[b"shape"]) if b"__ndarray__" in entry else entry


@contextmanager
def server(infer):
    """Serve on loopback as openpi does. `infer` gets the request and its number in the connection."""

    def handle(connection):
        connection.send(msgpack.packb({}))
        for number, message in enumerate(connection):
            answer = infer(msgpack.unpackb(message, object_hook=from_wire), number)
            connection.send(answer if isinstance(answer, str) else msgpack.packb({"actions": answer}, default=to_wire))

    with serve(handle, "127.0.0.1", 0, compression=None, max_size=None) as listening:
        threading.Thread(target=listening.serve_forever, daemon=True).start()
        yield partial(OpenpiPolicy, f"ws://127.0.0.1:{listening.socket.getsockname()[1]}")


@pytest.mark.gl
def test_a_server_gets_droids_keys_and_solves_a_task_with_droids_actions(pick_rows, tmp_path):
    requests, rows = [], np.c_[pick_rows[:, :7], pick_rows[:, 7] < 0.07].astype(np.float32)

    def infer(request, number):
        requests.append(request)
        return np.tile(rows[-1], (30, 1)) if number else rows

    with server(infer) as policy:
        assert wmbench.run_policy(policy, "demo", tasks=["pick"], width=160, out=tmp_path).rows[0].success
    first = requests[0]
    assert {key: np.shape(value) for key, value in first.items()} == {
        "observation/exterior_image_1_left": (224, 224, 3),
        "observation/wrist_image_left": (224, 224, 3),
        "observation/joint_position": (7,),
        "observation/gripper_position": (1,),
        "prompt": (),
    }
    picture = first["observation/wrist_image_left"]
    assert (picture.dtype, picture[0].any(), picture[112].any()) == (np.uint8, False, True)
    assert first["observation/gripper_position"] == pytest.approx([0], abs=0.01)


def test_an_error_or_nan_in_the_gripper_costs_one_episode(tmp_path):
    answers = ["Traceback:\nValueError: no prompt\n", np.nan, 0.0]

    def infer(request, _):
        answer = answers.pop(0)
        return answer if isinstance(answer, str) else np.append(request["observation/joint_position"], answer)

    with server(infer) as policy:
        run = wmbench.run_policy(policy, "demo", tasks=["pick"], seeds=3, cameras=(), max_steps=1, out=tmp_path)
    assert [row.failure.mode for row in run.rows] == ["policy_crashed", "bad_action", "no_motion"]
    assert "ValueError: no prompt" in run.rows[0].failure.message


def test_speeds_are_not_taken_for_positions_and_an_absent_server_is_no_score(tmp_path):
    call = partial(wmbench.run_policy, suite="demo", tasks=["pick"], cameras=(), max_steps=5, out=tmp_path)
    with server(lambda *_: np.full((10, 8), 0.1)) as policy:
        with pytest.raises(wmbench.WmbenchError, match="--control joint_velocity"):
            call(policy)
        actions = wmbench.Actions.load(tmp_path / call(policy, control="joint_velocity").rows[0].actions)
    assert actions.joints[-1] - actions.joints[0] == pytest.approx(0.1 * 5 / 15)
    with pytest.raises(wmbench.WmbenchError, match="Cannot reach ws://127"):
        call(policy)
