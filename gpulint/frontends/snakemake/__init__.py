"""Snakemake: Snakefiles, their profiles and configs, and scripts that run `snakemake`."""

from __future__ import annotations

from gpulint.base.lazy_regex import regex
from gpulint.frontends.claims import FrontEnd
from gpulint.frontends.launchers import is_launcher
from gpulint.frontends.shell import may_be_script

_SNAKEFILE_NAME = regex(r"(?i)^snakefile([._-].*)?$|.\.(smk|snake|snakefile)$")
_UNTELLING_ENDINGS = (".py", ".rules", ".sm", ".snk")
_OTHER_KIND = regex(
    r"""(?ix) \.(?: md | rst | txt | html | png | svg | pdf | log | out | err | bak | orig | swp | j2 | jinja2?
    | template | tm?pl | sh | bash | sbatch | slurm | pbs | ya?ml | json | r )$"""
)
_RULE = regex(r"\n(?:(?:rule|checkpoint) \w+:[ \t]*(?:#.*)?\n\s+[a-z_\"#]|(?:configfile|include): *[\"'])")
_PROFILE_KEY = regex(
    r"""(?mx) ^["']?(?: executor | (?:default|set)-resources | set-threads | cluster-generic-submit-cmd
    | drmaa(?:-args)? | slurm-qos )["']?[ \t]*:
    | ^slurm:[ \t]*[Tt]rue | ^cluster(?:-sync)?:(?:[ \t]*[^\s\#{]|\s+(?:sbatch|mkdir)\b)"""
)
_PROFILE_WORD = regex(r"(?i)slurm|sbatch|drmaa|(?:default|set)-resources|set-threads")
_CONFIG_PATH = regex(r"(?i)(config|cluster|resources)[^/]*(/[^/]*)?\.(ya?ml|json)$")
_CONFIG_WORD = regex(r"""(?i)slurm|partition|__default__|\bgres\b|mem_mb|runtime["']?: *["']?[0-9]""")
_COMMAND = regex(r"(?m)^[^#\n]*\bsnakemake(?![\w./-])")


def has_snakefile_name(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    if "snake" not in name and not name.endswith(".smk"):  # every file is asked
        return False
    return bool(_SNAKEFILE_NAME.search(name)) and not _OTHER_KIND.search(name)


def is_snakefile(path: str, text: str) -> bool:
    if has_snakefile_name(path):
        return True
    if not path.endswith(_UNTELLING_ENDINGS) and "." in path.rpartition("/")[2].lstrip("."):
        return False
    first_rule = _RULE.search("\n" + text)
    if first_rule is None:
        return False
    # Python and shell may well hold a Snakefile in a string.
    before = text[: first_rule.start()]
    return "<<" not in before and before.count('"""') % 2 == 0 and before.count("'''") % 2 == 0


def is_profile(path: str, text: str) -> bool:
    return path.endswith((".yaml", ".yml")) and bool(_PROFILE_KEY.search(text))


def runs_snakemake(path: str, text: str) -> bool:
    return "snakemake" in text and bool(_COMMAND.search(text)) and is_launcher(path, text)


def _may_claim(path: str, head: str) -> bool:
    if path.endswith((".yaml", ".yml")):
        return True
    if path.lower().endswith((".json", ".yaml", ".yml")) and _CONFIG_PATH.search(path):  # the first spares the search
        return True
    return is_snakefile(path, head) or may_be_script(path, head)


def _claims(path: str, text: str) -> bool:
    if is_profile(path, text) and _PROFILE_WORD.search(text):
        return True
    if _CONFIG_PATH.search(path) and _CONFIG_WORD.search(text):  # it is parsed only if a Snakefile is near
        return True
    return is_snakefile(path, text) or runs_snakemake(path, text)


FRONT_END = FrontEnd(may_claim=_may_claim, claims=_claims)
