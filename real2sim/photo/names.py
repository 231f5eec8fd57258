"""What an object's name says about its shape. An outline cannot tell a cup from a can, nor a plate from a coaster."""

from __future__ import annotations

import re

from real2sim.photo.forms import (
    BENT_ROD,
    BOWL,
    BOX,
    CONE,
    CRATE,
    CUBE,
    CUP,
    CYLINDER,
    DISH,
    MUG,
    PLATE,
    ROD,
    SPHERE,
    STEPPED,
    Standing,
)
from real2sim.photo.hints import PhotoHints

ANY = (SPHERE, CYLINDER, CONE, BOX, STEPPED, ROD, BENT_ROD, CUP, BOWL)
HOLLOW = (CUP, BOWL, DISH, PLATE, CRATE)
BY_SHAPE = {
    "box": (BOX, STEPPED),
    "cube": (CUBE,),
    "cylinder": (CYLINDER, CONE),
    "sphere": (SPHERE,),
    "capsules": (ROD, BENT_ROD),
    "vessel": (CUP, MUG, BOWL, DISH),
    "plate": (PLATE,),
    "crate": (CRATE,),
}
_WORDS = {
    "cube die dice": (CUBE,),
    "box block brick book board carton sponge cabinet chest cupboard microwave oven": (BOX, STEPPED),
    "cylinder can tin bottle jar": (CYLINDER, CONE, ROD),
    "sphere ball marble": (SPHERE,),
    "apple tomato peach onion plum": (SPHERE,),
    "banana carrot cucumber sausage pen marker": (ROD, BENT_ROD),
    "glass beaker tumbler": (CUP,),
    "cup mug": (CUP, MUG),
    "bowl": (BOWL, DISH),
    "pot pan bucket vase vessel": (CUP, BOWL, DISH),
    "plate saucer": (PLATE,),
    "crate": (CRATE,),
    "bin basket tray dish container": HOLLOW,
}
_BY_WORD = {word: forms for words, forms in _WORDS.items() for word in words.split()}
_QUALIFIERS = re.compile(
    "[a-z]|left|right|front|back|near|far|top|bottom|middle|small|big|large|"
    "red|green|blue|yellow|orange|purple|pink|black|white|grey|gray|brown"
)


def last_word(name: str) -> str:
    """Return the word that says what a thing is: `cup` for `RedCup2` or `cup_left`, and `lid` for `cup_lid`."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    return next((word for word in reversed(words) if not _QUALIFIERS.fullmatch(word)), "")


def forms_of(name: str, hints: PhotoHints) -> tuple[Standing, ...]:
    """List the forms that an object may have: by its stated shape, or else by its name and its part in the goal."""
    if any(one.of == name for one in hints.objects.values()):
        return (BOX,)
    if shape := hints.objects[name].shape:
        return BY_SHAPE.get(shape, ANY)
    forms = _BY_WORD.get(last_word(name), ANY)
    if hints.goal and (hints.goal.template, hints.goal.target) == ("put_in", name):
        return forms if all(form.hollow for form in forms) else HOLLOW
    return forms
