"""The experts' motions in the demo's scenes, as they are or cheating."""

from __future__ import annotations

from dataclasses import replace

from wmbench.core.actions import Actions
from wmbench.core.scene.scene import Scene
from wmbench.inputs.suite import skills
from wmbench.synthetic.demo.clips import Cheat
from wmbench.synthetic.experts import faults
from wmbench.synthetic.experts.execution import plan_to_actions
from wmbench.synthetic.experts.planning import make_plans
from wmbench.synthetic.experts.script import Plan, Script

MOVE_TIME = 1.0  # s for each move, so that a viewer can follow them in a clip that is sped up
_PAUSES = ("wait", "hold", "rest")


def scripted_actions(scene: Scene, cheat: Cheat | None = None) -> Actions:
    return plan_to_actions(scene, scripted_plan(scene, cheat))


def scripted_plan(scene: Scene, cheat: Cheat | None = None) -> Plan:
    """Take `item`, and put it on or in the other object if there is one."""
    others = [name for name in scene.bodies if name != "item"]
    then = skills.Put(put="item", to=others[0]) if others else skills.Lift(lift="item")
    start, *moves = next(make_plans(scene, (skills.Grasp(grasp="item"), then)))[0].moves
    script = Script((start, *(replace(move, seconds=MOVE_TIME) for move in moves if move.name not in _PAUSES)))
    cheat = cheat or Cheat()
    script = script.shifted(cheat.offset)
    return (script if cheat.closes else faults.keep_open(script, 1),)
