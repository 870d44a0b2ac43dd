"""Faults in a header. Each function gives the faulty text, or None if the script has no place for its fault."""

import re

from planting.script import Script

COMMON_OPTIONS = (
    "account", "array", "constraint", "cpus-per-task", "error", "gpus-per-node", "gres", "job-name", "mail-type",
    "mail-user", "mem-per-cpu", "nodes", "ntasks", "ntasks-per-node", "output", "partition", "time",
)  # fmt: skip
SIZES = ("nodes", "ntasks", "cpus-per-task", "ntasks-per-node")
# What a script for some other cluster has, and BMRC would not take.
LOCAL_OPTIONS = ("account", "partition", "qos", "constraint", "nodelist", "exclude", "reservation", "clusters", "time")


def misspelt(word, random):
    """With an inner letter dropped, doubled or swapped, so that it is no abbreviation of the word."""
    at = random.randrange(1, len(word) - 1)
    before, letter, after = word[:at], word[at], word[at + 1 :]
    typos = [before + after, before + letter * 2 + after, before + after[0] + letter + after[1:]]
    return random.choice([typo for typo in typos if not word.startswith(typo)])


def common_directive(script, random):
    directives = [each for each in script.directives if each.name in COMMON_OPTIONS]
    return random.choice(directives) if directives else None


def option_misspelt(script, random):
    directive = common_directive(script, random)
    return directive and script.with_directive(
        directive, f"#SBATCH --{misspelt(directive.name, random)}={directive.value}"
    )


def marker_misspelt(script, random):
    directive = random.choice(script.directives)
    marker = random.choice(["#sbatch", "#Sbatch", " #SBATCH", "SBATCH", "#" + misspelt("SBATCH", random)])
    return script.with_directive(directive, script.lines[directive.number].replace("#SBATCH", marker, 1))


def dash_dropped(script, random):
    directive = common_directive(script, random)
    return directive and script.with_directive(directive, f"#SBATCH -{directive.name}={directive.value}")


def typographic_dash(script, random):
    directive = random.choice(script.directives)
    return script.with_directive(directive, re.sub("--?", "\u2013", script.lines[directive.number], count=1))


def spaces_round_equals(script, random):
    directive = common_directive(script, random)
    equals = random.choice([" = ", "= "])
    return directive and script.with_directive(directive, f"#SBATCH --{directive.name}{equals}{directive.value}")


def bad_time(script, random):
    directive = script.directive("time")
    return directive and script.with_value(directive, random.choice(["24h", "2days", "1:00:00:00", "1.5:00:00", "30m"]))


def bad_memory(script, random):
    directive = script.directive("mem") or script.directive("mem-per-cpu")
    return directive and script.with_value(directive, random.choice(["1.5G", "64GiB", "16 GB", "8gigs", "32Gi"]))


def bad_gres(script, random):
    directive = script.directive("gres", "gpu.*")
    return directive and script.with_value(directive, random.choice(["gpus:2", "gpu:2:a100", "gpu 2", "2", "GPU:1"]))


def seconds_dropped(script, random):
    directive = script.directive("time", "0*[1-9][0-9]*:[0-9]{2}:00")
    return directive and script.with_value(directive, directive.value.removesuffix(":00"))


def memory_unit_dropped(script, random):
    directive = script.directive("mem", "[1-9][0-9]*[Gg][Bb]?") or script.directive("mem-per-cpu", "[1-9][0-9]*G")
    return directive and script.with_value(directive, directive.value.rstrip("GgBb"))


def command_above_directive(script, random):
    directive = random.choice(script.directives)
    command = random.choice(["set -e", "module purge", "source ~/.bashrc", "export OMP_NUM_THREADS=1"])
    return script.with_directive(directive, command, script.lines[directive.number])


def variable_in_directive(script, random):
    directive = common_directive(script, random)
    name = directive and directive.name.upper().replace("-", "_")
    return directive and script.with_value(directive, random.choice([f"${name}", f"${{{name}}}", "$1"]))


def option_set_twice(script, random):
    names = list(filter(script.count, SIZES))
    if not names:
        return None
    name = random.choice(names)
    return script.with_added(script.directive(name), f"--{name}={script.count(name) * 2}")


def conflicting_options(script, random):
    rivals = {"mem": "--mem-per-cpu=4G", "mem-per-cpu": "--mem=32G", "cpus-per-task": "--cpus-per-gpu=4"}
    directives = list(filter(None, map(script.directive, rivals)))
    if not directives:
        return None
    directive = random.choice(directives)
    return script.with_added(directive, rivals[directive.name])


def array_shares_log(script, random):
    directive = script.directive("output", ".*%[aj].*")
    if not directive or not script.directive("array", r"[0-9]+-[1-9][0-9]*(%[0-9]+)?") or script.sets("open-mode"):
        return None
    first, last = re.findall("[0-9]+", script.directive("array").value)[:2]
    return script.with_value(directive, re.sub("[-_.]?%[aj]", "", directive.value)) if first != last else None


def windows_line_ends(script, random):
    return script.text.replace("\n", "\r\n")


def shebang_not_first(script, random):
    return script.with_lines(0, 1, *random.choice([[], ["", script.lines[0]], [script.lines[0].replace("#!", "#")]]))


def gpu_request_removed(script, random):
    """From a job that names a GPU in its commands, or starts a launcher of GPU processes."""
    if not script.gpus_per_node or not script.find(r"torchrun|accelerate launch|deepspeed |[ =]cuda\b(?!/)|--gpus?\b"):
        return None
    directive = script.directive("gres") or script.directive("gpus-per-node") or script.directive("gpus")
    return script.with_directive(directive)


def moved_to_bmrc(script):
    """A GPU job with the account, partition, GPUs and time of a valid job on BMRC, or None."""
    gpus = script.gpus_per_node
    if not gpus or gpus > 4 or script.text.count("SBATCH") != len(script.header):
        return None
    if len(script.directives) != len(script.header):
        return None
    dropped = [
        each.number for each in script.directives if each.name in LOCAL_OPTIONS or re.match("gres|gpus", each.name)
    ]
    lines = [line for number, line in enumerate(script.lines) if number not in dropped]
    options = ["--account=gpu_kir.prj", "--partition=gpu_a100_80gb", f"--gres=gpu:{gpus}", "--time=12:00:00"]
    return Script("\n".join([lines[0], *(f"#SBATCH {option}" for option in options), *lines[1:]]))


def beyond_site(script, random):
    name, value = random.choice([("time", "7-00:00:00"), ("gres", "gpu:8"), ("gres", "gpu:v100-sxm2-16gb:1")])
    return script.with_value(script.directive(name), value)


def wrong_for_site(script, random):
    name, value = random.choice(
        [("account", "kir.prj"), ("partition", "short"), ("partition", misspelt("gpu_a100_80gb", random))]
    )
    return script.with_value(script.directive(name), value)


def gpu_request_removed_on_site(script, random):
    return script.with_directive(script.directive("gres"))
