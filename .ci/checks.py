"""Starts the runner of the black-box checks: `checks.py RUNNER GROUP...`.

The runner walks each group's globals while its checks run. Python adds a global to a module the
first time that a warning is raised in it, which ends that walk with an error, so it is added first.
"""

import importlib
import runpy
import sys
from pathlib import Path

sys.dont_write_bytecode = True
runner: Path = Path(sys.argv.pop(1)).resolve()
sys.path.insert(0, str(runner.parent))
for group in (runner.parent / "groups").glob("*.py"):
    vars(importlib.import_module(f"groups.{group.stem}")).setdefault("__warningregistry__", {})
runpy.run_path(str(runner), run_name="__main__")
