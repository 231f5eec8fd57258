"""Print the figures of closed_loop.md.

python -m results.closed_loop logs CLONE
python -m results.closed_loop speed
python -m results.closed_loop openpi    # after: pip install --no-deps openpi-client
python -m results.closed_loop lerobot   # after: pip install 'lerobot[dataset]'
"""

import json
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.utils.env_checker import check_env

import wmbench
from wmbench.closed_loop.controls import CONTROLS
from wmbench.core.retiming import schedule
from wmbench.inputs import logs
from wmbench.inputs.suite.suite import Episode
from wmbench.scoring.discovery.discover import discover
from wmbench.synthetic.experts.execution import solve

HOLD = 20  # steps for which an expert's last action is repeated


def step_logs(clone: str) -> None:
    # Imported here, since a package that LeRobot brings has a `tests` of its own.
    from tests.real.negative_controls import controls
    from tests.real.stepped_logs import step_log

    suite = wmbench.load_suite("robowm-robot")
    slots = discover(Path(clone, "GT"), suite, (), logs.SUFFIXES).slots
    real = {slot.episode: logs.read_log(slot.path) for slot in slots if slot.path}
    done = [step_log(suite, *pair) for pair in real.items()]
    steps, simulated, cpu = (sum(getattr(one, name) for one in done) for name in ("steps", "simulated", "cpu"))
    print(f"Real logs: {sum(one.success for one in done)} of {len(done)} succeed.")
    print(f"{simulated / cpu:.1f} times real time; {steps / cpu:.0f} steps a second.", flush=True)
    tried, passed = Counter(), Counter()
    for name, episode, log in controls(real):
        tried[name] += 1
        passed[name] += step_log(suite, episode, log).success
    print(*(f"{name}: {passed[name]} of {tried[name]} pass." for name in tried), sep="\n")


def expert_rows(episode: Episode, rate: float) -> np.ndarray:
    """Sample an episode's scripted expert into joint-position actions."""
    plan = schedule(solve(episode).actions, episode.scene.robots)
    times = np.arange(1, plan.time[-1] * rate + HOLD) / rate
    return plan.targets(times).reshape(len(times), -1)


def measure_speed() -> None:
    suite = wmbench.load_suite("sim-robot")
    for control in CONTROLS:
        check_env(wmbench.TaskEnv(suite, "pick", control=control, cameras=()))
    check_env(wmbench.TaskEnv(suite, "pick", width=160, render_mode="rgb_array"))
    cases = [(task, ()) for task in ("pick", "put_on_plate", "open_drawer", "lift_box", "fold_towel")]
    for task, cameras in [*cases, ("pick", ("main",)), ("pick", ("main", "wrist"))]:
        env, rows = wmbench.TaskEnv(suite, task, cameras=cameras), expert_rows(suite.episode(task, 0), 20)
        env.reset(options={"episode": 0})
        clocks = [(0.0, time.process_time())]  # of the episode and of the CPU
        for row in rows:
            _, _, success, _, info = env.step(row)
            clocks.append((info["time"], time.process_time()))
            if success:
                break
        before, whole = (np.divide(*np.subtract(clock, clocks[0])) for clock in clocks[-2:])
        print(f"| {task} | {cameras} | {success} | {before:.1f} | {whole:.1f} |")
    with_processes = wmbench.make_env(2, True, task="pick", cameras=("main",), width=160)
    observation, info = with_processes.reset(seed=3)
    print("In two processes:", info["episode_number"], with_processes.step(observation["agent_pos"])[0].keys())
    with_processes.close()


def drive_openpi() -> None:
    """Serve the experts of three episodes in DROID's units, with openpi's own serialisation."""
    from openpi_client import msgpack_numpy
    from websockets.sync.server import serve

    suite = wmbench.load_suite("sim-robot")
    waiting = [expert_rows(suite.episode("pick_cube", number), 15) for number in range(3)]

    def handle(connection: Any) -> None:
        connection.send(msgpack_numpy.packb({}))
        rows, last = waiting.pop(0), None
        for number, message in enumerate(connection):
            last = msgpack_numpy.unpackb(message)["observation/joint_position"] if last is None else last
            chunk = rows[np.minimum(np.arange(15) + 15 * number, len(rows) - 1)]
            speeds, last = np.diff(chunk[:, :7], axis=0, prepend=[last]) * 15, chunk[-1, :7]
            connection.send(msgpack_numpy.packb({"actions": np.c_[speeds, chunk[:, 7] < 0.05].astype(np.float32)}))

    with serve(handle, "127.0.0.1", 0, max_size=None) as server, tempfile.TemporaryDirectory() as out:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"ws://127.0.0.1:{server.socket.getsockname()[1]}"
        run = wmbench.run_policy(address, suite, subset="pick_cube:0-2", control="joint_velocity", out=out)
        print([(row.success, row.failure) for row in run.rows])


def drive_lerobot() -> None:
    """Run LeRobot's evaluation on an untrained ACT and on the experts, and `policy run` on that checkpoint."""
    import torch
    from lerobot.configs.types import FeatureType, PolicyFeature
    from lerobot.policies.act.configuration_act import ACTConfig
    from lerobot.policies.act.modeling_act import ACTPolicy
    from lerobot.policies.factory import make_pre_post_processors
    from lerobot.processor import PolicyProcessorPipeline
    from lerobot.scripts.lerobot_eval import eval_policy, main

    suite, state = wmbench.load_suite("sim-robot"), PolicyFeature(FeatureType.STATE, (8,))
    inputs = {"observation.state": state, "observation.images.main": PolicyFeature(FeatureType.VISUAL, (3, 90, 160))}
    small = {"dim_model": 32, "dim_feedforward": 32, "n_encoder_layers": 1, "use_vae": False, "device": "cpu"}
    outputs = {"action": PolicyFeature(FeatureType.ACTION, (8,))}
    config = ACTConfig(input_features=inputs, output_features=outputs, pretrained_backbone_weights=None, **small)
    home = torch.tensor(expert_rows(suite.episode("pick", 0), 10)[0], dtype=torch.float32)
    stats = {name: {"mean": home, "std": torch.full((8,), 0.05)} for name in ("action", "observation.state")}
    stats["observation.images.main"] = {"mean": torch.zeros(3, 1, 1), "std": torch.ones(3, 1, 1)}
    policy, processors = ACTPolicy(config), make_pre_post_processors(config, dataset_stats=stats)
    envs, nothing = (
        wmbench.make_env(2, task="pick", cameras=["main"], width=160, rate=10, max_steps=60),
        PolicyProcessorPipeline([]),
    )

    def evaluate() -> str:
        return json.dumps(eval_policy(envs, policy, nothing, nothing, *processors, 2, start_seed=0)["per_episode"])

    with tempfile.TemporaryDirectory() as folder:
        for part in (policy, *processors):
            part.save_pretrained(Path(folder, "act"))
        print("Untrained ACT:", evaluate())
        run = wmbench.run_policy(Path(folder, "act"), suite, subset="pick:0-1", max_steps=60, out=Path(folder, "run"))
        print("policy run:", [(row.status, row.reward, row.failure) for row in run.rows])
        Path(folder, "env.py").write_text("from wmbench import make_env\n")
        own = {"task": "pick", "cameras": ["main"], "width": 160, "rate": 10, "max_steps": 20}
        arguments = {"policy.path": f"{folder}/act", "output_dir": f"{folder}/eval", "eval.n_episodes": 2}
        arguments |= {"env.type": "envhub", "env.hub_path": folder, "env.make_env_kwargs": json.dumps(own)}
        arguments |= {"env.trust_remote_code": "true", "env.use_native_batch": "true", "eval.batch_size": 2}
        sys.argv[1:] = [f"--{name}={value}" for name, value in arguments.items()]
        main()
        print("lerobot-eval:", json.loads(Path(folder, "eval/eval_info.json").read_text())["overall"])
    rows = [expert_rows(suite.episode("pick", number), 10) for number in range(2)]
    actions = (np.array([own[min(step, len(own) - 1)] for own in rows], np.float32) for step in range(60))
    policy.select_action = lambda _: (torch.from_numpy(next(actions)) - home) / 0.05
    print("Experts:", evaluate())


if __name__ == "__main__":
    {"logs": step_logs, "speed": measure_speed, "openpi": drive_openpi, "lerobot": drive_lerobot}[sys.argv[1]](
        *sys.argv[2:]
    )
