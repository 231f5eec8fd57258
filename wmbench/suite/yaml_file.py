"""Reading a YAML file into a pydantic model, with errors that name the file and the place."""

from __future__ import annotations

from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from wmbench.errors import WmbenchError
from wmbench.files import read_text

Content = TypeVar("Content", bound=BaseModel)


class _Loader(yaml.SafeLoader):
    """Refuses a key that is given twice. YAML would silently keep the second, and so drop a condition."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(problem=f"'{key.value}' is given twice", problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def read_yaml(path: Path, model: type[Content], version: int) -> Content:
    """The file's content. `version` is the newest `format` that `model` understands."""
    try:
        content = yaml.load(read_text(path), _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}," if error.problem_mark else ""
        raise WmbenchError(f"{path}{line} is not valid YAML: {error.problem}.") from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise WmbenchError(f"{path} is not valid YAML: {str(error).splitlines()[0]}.") from error
    if not isinstance(content, dict):
        raise WmbenchError(f"{path} must be a YAML mapping that starts with `format: {version}`.")
    if isinstance(content.get("format"), int) and content["format"] > version:
        raise WmbenchError(f"{path} has format {content['format']}, and this wmbench reads up to {version}. Upgrade.")
    try:
        return model.model_validate(content)
    except RecursionError as error:
        raise WmbenchError(f"{path} is nested too deeply, or refers to itself.") from error
    except ValidationError as error:
        # A misspelt key is also a missing one; the misspelling is the more useful to hear of.
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        cause = "unknown key" if problem["type"] == "extra_forbidden" else problem["msg"].removeprefix("Value error, ")
        raise WmbenchError(f"{path}: {'.'.join(map(str, problem['loc']))}: {cause}.") from error
