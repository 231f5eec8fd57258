"""Export the first episode of every built-in task, move the file, and put it through OpenUSD's validators.

python results/stages.py
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from pxr import Usd, UsdValidation

import wmbench
from wmbench.inputs.suite.locate import built_in_suites


def main() -> None:
    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    print(f"| Suite | Stages | Findings of {len(validators)} validators |\n|---|---|---|")
    for name in built_in_suites():
        suite, findings = wmbench.load_suite(name), []
        for task in suite.tasks:
            with TemporaryDirectory() as made, TemporaryDirectory() as elsewhere:
                path = wmbench.export_usd(name, task, suite.select([task])[0].number, out=Path(made, "stage.usda"))
                stage = Usd.Stage.Open(str(path.rename(Path(elsewhere, "moved.usda"))))
                findings += [
                    error.GetMessage() for error in UsdValidation.ValidationContext(validators).Validate(stage)
                ]
        print(f"| {name} | {len(suite.tasks)} | {'; '.join(findings) or 'none'} |")


if __name__ == "__main__":
    main()
