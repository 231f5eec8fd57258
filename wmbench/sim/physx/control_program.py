"""What a simulator's process is told to do: the targets of each step, and all that a compliant arm's law needs."""

from __future__ import annotations

import mujoco
import numpy as np

from wmbench.core.geometry import Array, rotation_from_quat, transform
from wmbench.core.retiming import Schedule
from wmbench.core.robot.franka import JOINTS, TOOL_OFFSET
from wmbench.core.rollout import SAMPLE_TIME
from wmbench.core.scene.scene import Scene
from wmbench.sim.mujoco.arm_model import JOINT_NAMES, LINK_NAMES, arm_model, part_id
from wmbench.sim.mujoco.impedance import TOOL, smooth_targets
from wmbench.sim.mujoco.model import TIMESTEP
from wmbench.sim.physx.server.impedance import Impedance

PER_SAMPLE = round(SAMPLE_TIME / TIMESTEP)


def build_program(scene: Scene, plan: Schedule, samples: int) -> dict[str, Array]:
    targets = plan.targets(np.arange((samples - 1) * PER_SAMPLE + 1) * TIMESTEP)
    program = {"joint_names": np.array(JOINT_NAMES), "per_sample": np.array(PER_SAMPLE)}
    for index, robot in enumerate(scene.robots):
        joints = targets[:, index, :JOINTS]
        if robot.compliant:
            program |= {f"arm{index}.{name}": values for name, values in vars(impedance_along(joints)).items()}
            joints[:] = robot.joints  # its drives are slack, and a target that stays costs no time
        else:
            joints[:] = np.clip(joints, *arm_model(False).actuator_ctrlrange[:JOINTS].T)
    fingers = np.repeat(targets[..., JOINTS:] / 2, 2, axis=-1)
    return program | {"targets": np.concatenate([targets[..., :JOINTS], fingers], axis=-1)}


def impedance_along(targets: Array) -> Impedance:
    """Precompute a compliant arm's controller for joint targets (steps, 7)."""
    model = arm_model(True)
    data, tool = mujoco.MjData(model), part_id(model.site, TOOL)
    joints, speeds, accelerations = smooth_targets(targets, TIMESTEP)
    tools, torques = np.tile(np.eye(4), (len(joints), 1, 1)), np.zeros((len(joints), model.nv))
    for step in range(len(joints)):
        data.qpos[:JOINTS], data.qvel[:JOINTS], data.qacc[:JOINTS] = joints[step], speeds[step], accelerations[step]
        for compute in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_comVel):
            compute(model, data)
        mujoco.mj_rne(model, data, 1, torques[step])
        tools[step, :3, 3], tools[step, :3, :3] = data.site_xpos[tool], data.site_xmat[tool].reshape(3, 3)
    motors = model.dof_armature[:JOINTS] * accelerations + model.dof_damping[:JOINTS] * speeds
    links = [part_id(model.body, name) for name in LINK_NAMES[1 : JOINTS + 2]]
    chain = transform(model.body_pos[links], rotation_from_quat(model.body_quat[links]))
    chain[-1] = chain[-1] @ transform([0, 0, TOOL_OFFSET])
    return Impedance(chain, joints, speeds, tools, torques[:, :JOINTS] + motors, model.jnt_actfrcrange[:JOINTS, 1])
