"""Hydra's submitit launcher: the configs that set it up, their app, and the shell scripts that start it."""

from __future__ import annotations

import os.path

from gpulint.base.lazy_regex import regex
from gpulint.frontends.claims import FrontEnd
from gpulint.frontends.shell import is_script, may_be_script

_LAUNCHER = regex(r"hydra[./]launcher|submitit_slurm|submitit_launcher|(?m:^[ \t]*launcher[ \t]*:)")
_LAUNCH_WORDS = ("hydra.launcher", "hydra/launcher", "--multirun", "MULTIRUN")
_SHORT_MULTIRUN = regex(r"\.py\b(?:\\\n|.){0,2000}?\s-m\s")


def is_config(path: str) -> bool:
    return path.endswith((".yaml", ".yml"))


def is_app(path: str, text: str) -> bool:
    return path.endswith(".py") and "hydra.main" in text


def may_set_launcher(path: str, text: str) -> bool:
    is_in_group = "hydra" in os.getcwd() + path and "hydra/" in os.path.abspath(path)  # the first spares abspath
    if is_in_group and "hydra/launcher/" in os.path.abspath(path):
        return True
    if "launcher" not in text and "submitit" not in text:
        return False
    is_hydra = is_in_group or "hydra" in text or "submitit_slurm" in text
    return is_hydra and _LAUNCHER.search(text) is not None


def may_launch(path: str, text: str) -> bool:
    return may_be_script(path, text) and _mentions_launch(text) and is_script(path, text)


def _mentions_launch(text: str) -> bool:
    if any(word in text for word in _LAUNCH_WORDS):
        return True
    after_first_program = text.partition(".py")[2]
    return "-m" in after_first_program.split() and _SHORT_MULTIRUN.search(text) is not None


def _may_claim(path: str, head: str) -> bool:
    return path.endswith((".py", ".yaml", ".yml")) or may_be_script(path, head)


def _claims(path: str, text: str) -> bool:
    if is_config(path):
        return may_set_launcher(path, text)
    return is_app(path, text) or may_launch(path, text)


FRONT_END = FrontEnd(may_claim=_may_claim, claims=_claims)
