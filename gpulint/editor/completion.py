"""Options and a site's names that can stand at the cursor. The line is unfinished, so it is read loosely."""

from __future__ import annotations

import re

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.data.tables import table
from gpulint.editor import meanings
from gpulint.sites.model import Site
from gpulint.slurm.building import Cluster
from gpulint.slurm.options.table import OptionTable
from gpulint.slurm.options.value_types import value_type

_COMMAND = regex(r"#SBATCH(?=\s)|(?<![\w.-])(?:sbatch|srun|salloc)(?=\s)")
_OPTION_NAME = regex(r"(?<=\s)-(?:-[\w-]*)?\Z")
_OPTION_VALUE = regex(r"""\s(?:--(?P<long>[\w-]+)(?:=|[ \t]+)|-(?P<short>\w)[ \t]*)["']?(?P<value>[^\s"']*)\Z""")
_TOOL_VALUE = regex(r"""(?<![\w-])(?P<name>[\w-]+)(?:["']?[ \t]*[=:][ \t]*["']?|[ \t]+["'])(?P<value>[^\s"']*)\Z""")
_LONGEST_LINE = 2000


class Offer(NamedTuple):
    text: str
    meaning: str


class Completion(NamedTuple):
    typed: int  # how many characters before the cursor an offer replaces
    offers: list[Offer]


NOTHING = Completion(0, [])


def complete(text_before: str, cluster: Cluster) -> Completion:
    line = text_before[-_LONGEST_LINE:].replace("\\\n", "  ").rpartition("\n")[2]
    commands = _COMMAND.findall(line)
    if not commands:
        return _setting_of_tool(line, cluster.site)
    options = cluster.table(commands[-1].lstrip("#").lower())
    name = _OPTION_NAME.search(line)
    if name:
        return Completion(len(name[0]), _option_names(options))
    value = _OPTION_VALUE.search(line)
    if value is None:
        return NOTHING
    option = options.long.get(value["long"]) or options.short.get(value["short"])
    if option is None:
        return NOTHING
    return _values(option.name, value["value"], cluster.site)


def _setting_of_tool(line: str, site: Site | None) -> Completion:
    """`slurm_partition="`, `queue '` and the like."""
    setting = _TOOL_VALUE.search(line)
    if setting is None:
        return NOTHING
    name = re.sub(r"^slurm[_-]", "", setting["name"])
    return _values(table("option-meanings")["other-names"].get(name, name), setting["value"], site)


def _option_names(options: OptionTable) -> list[Offer]:
    names = {row["name"] for row in options.rows if options.releases.overlap(row) and "means" not in row}
    return [Offer(f"--{name}", meanings.of_option(name)) for name in sorted(names)]


def _values(option: str, typed: str, site: Site | None) -> Completion:
    last_item = re.split(r"[,|&\[(]", typed)[-1]
    if option == "mail-type":
        return Completion(len(last_item), [Offer(word, "") for word in value_type("mail-events")["words"]])
    if site is None:
        return NOTHING
    return Completion(len(last_item), _names_on_site(option, site))


def _names_on_site(option: str, site: Site) -> list[Offer]:
    if option == "partition":
        in_use = [partition for partition in site.partitions.values() if not partition.is_retired]
        return [Offer(partition.name, meanings.of_partition(partition)) for partition in in_use]
    if option == "qos":
        return [Offer(qos.name, meanings.of_qos(qos)) for qos in site.qos.values() if not qos.is_retired]
    if option == "account":
        names = dict.fromkeys([*site.accounts, *site.gpu_accounts])
        return [Offer(name, "") for name in names if "*" not in name]
    if option in ("constraint", "prefer"):
        return [Offer(feature, "") for feature in site.features]
    if option in ("nodelist", "exclude"):
        return [Offer(name, "") for name in site.node_names]
    if option == "gres":
        return _gpu_types(site, "gpu:{}:1")
    if option in ("gpus", "gpus-per-node", "gpus-per-task", "gpus-per-socket"):
        return _gpu_types(site, "{}:1")
    return []


def _gpu_types(site: Site, form: str) -> list[Offer]:
    partitions_of: dict[str, list[str]] = {}
    for partition in site.partitions.values():
        for gpu in partition.gpus:
            partitions_of.setdefault(gpu.name, []).append(partition.name)
    return [Offer(form.format(model), f"in {', '.join(names)}") for model, names in partitions_of.items()]
