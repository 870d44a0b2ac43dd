"""Shell scripts, told from other files by their content: many job scripts have no telling extension."""

from __future__ import annotations

import os.path
import re

from gpulint.base.lazy_regex import regex
from gpulint.frontends.claims import FrontEnd
from gpulint.text.source import STDIN, Source

_SHELL_ENDINGS = {
    "sh",
    "bash",
    "sbatch",
    "slurm",
    "slrm",
    "sl",
    "sb",
    "sub",
    "job",
    "batch",
    "srun",
    "run",
    "zsh",
    "ksh",
}
_TEMPLATE_ENDINGS = {"in", "j2", "jinja", "jinja2", "tpl", "tmpl", "template"}
COMMAND_NAMES = ("sbatch", "srun", "salloc", "oci")
_COMMAND = regex(r"\b(?:sbatch|srun|salloc|oci)\b")
_DIRECTIVE = regex(r"#(?:SLURM\s|(?i:[ \t!]*[sb][a-z]{4,6}:?[ \t]+--?[a-z]))")
_PROGRAM = regex(r"(?m)^[^#\n]*?(?<![\w.-])(?:sbatch\s|srun\s|salloc\s|oci\s+(?:compute|-))")
_HEADER_FIRST = regex(r"(?:\s*+(?:#|!#).*+\n)*?\s*+#SBATCH")
_NEVER_SCRIPTS = regex(r"readme|makefile|justfile|dockerfile|snakefile|license|changelog|notes", re.IGNORECASE)
MARKDOWN_ENDINGS = (".md", ".markdown", ".mdx", ".qmd")


def may_be_script(path: str, head: str) -> bool:
    name = path.rpartition("/")[2]
    if name.lower().endswith(MARKDOWN_ENDINGS):
        return False
    start = head.lstrip()[:2]
    if start in ("#!", "!#") and not head.startswith("#!["):
        return True
    if "." not in name and not _NEVER_SCRIPTS.match(name):
        return True
    return _has_shell_name(name) or (start.startswith(("#", "!#")) and _HEADER_FIRST.match(head) is not None)


def _has_shell_name(path: str) -> bool:
    stem, dot, ending = path.rpartition(".")
    if ending in _TEMPLATE_ENDINGS:
        stem, dot, ending = stem.rpartition(".")
    return bool(dot) and ending in _SHELL_ENDINGS


def mentions_slurm_or_oci(path: str, text: str) -> bool:
    if "#SBATCH" in text:
        return True
    if any(word in text for word in COMMAND_NAMES) and _COMMAND.search(text):
        return True
    return _DIRECTIVE.search(text) is not None


def runs_slurm_or_oci(code: str) -> bool:
    """By the look of it, for code that cannot be parsed."""
    return _PROGRAM.search(code) is not None


def is_script(path: str, text: str) -> bool:
    """A file that is neither named nor marked as a script must at least have a header, or parse as shell."""
    if path == STDIN:
        return True
    if text.lstrip().startswith(("#!", "!#")):
        shebang = text.lstrip().partition("\n")[0]
        return "sh" in shebang or re.search(r"(?im)^\s*#\s*sbatch", text) is not None
    if _has_shell_name(path) or _HEADER_FIRST.match(text):
        return True
    from gpulint.shell.syntax.grammar import parse

    return parse(text).error is None


def is_unmarked_script(source: Source) -> bool:
    """For a file that the user names, though neither its name nor its first lines say that it is a script."""
    if _NEVER_SCRIPTS.match(os.path.basename(source.path)):
        return False
    return _claims(source.path, source.text)


def _claims(path: str, text: str) -> bool:
    return mentions_slurm_or_oci(path, text) and is_script(path, text)


FRONT_END = FrontEnd(may_claim=may_be_script, claims=_claims)
