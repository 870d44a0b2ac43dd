"""The format of a site file, and of the table of GPU models."""

from __future__ import annotations

import re
from collections.abc import Callable

from gpulint.data.schema import (
    COUNT,
    DURATION,
    FLAG,
    MEMORY,
    NAMES,
    TEXT,
    VERSION,
    Choice,
    Fields,
    ListOf,
    MapOf,
    Scalar,
    Shape,
    format_version,
)
from gpulint.sites import node_lists

ARCHITECTURES = ("x86_64", "aarch64", "ppc64le")
SIZE_SUFFIXES = ("", "K", "M", "G", "T", "P")  # each is 1024 times the one before it
_Keys = dict[str, tuple[Shape, str]]


def _matching(pattern: str) -> Callable[[str], str | None]:
    def parse(text: str) -> str | None:
        if re.fullmatch(pattern, text):
            return text
        return None

    return parse


def _hosts(text: str) -> str | None:
    if node_lists.expand(text):
        return text
    return None


def gres_count(text: str) -> int | None:
    match = re.fullmatch(r"([0-9]{1,18})([KMGTP]?)", text.upper())
    if match is None:
        return None
    return int(int(match[1]) * 1024 ** SIZE_SUFFIXES.index(match[2]))


RELEASE = Scalar("a Slurm release such as 24.05", _matching(r"\d\d\.\d\d(\.\S+)?"), "string", "number")
_HOSTS = Scalar("node names such as gpu[1-2]", _hosts)
_LINK = Scalar("an address that starts with https:// or http://", _matching(r"https?://\S+"))
_GRES_COUNT = Scalar("a count such as 16 or 100G", gres_count, "string", "integer")

_LIMITS: _Keys = {
    "max-time": (DURATION, "The longest time limit."),
    "max-gpus": (COUNT, "The most GPUs that one job can hold."),
    "max-gpus-by-type": (MapOf(COUNT), "The same for each GRES type. Zero bars the type."),
    "max-gpus-per-node": (COUNT, "The most GPUs that one job can hold on one node."),
    "max-gpu-time": (DURATION, "The most that a job's GPUs times its time limit can come to."),
    "max-cpus": (COUNT, "The most CPUs that one job can hold."),
    "max-cpus-per-node": (COUNT, "The most CPUs that one job can hold on one node."),
    "max-memory": (MEMORY, "The most memory that one job can hold, over all its nodes."),
    "max-memory-per-node": (MEMORY, "The most memory that one job can hold on one node."),
    "max-nodes": (COUNT, "The most nodes that one job can hold."),
    "max-queued-jobs": (COUNT, "The most jobs that may be queued or running. Each task of an array counts."),
    "cap-scope": (Choice("job", "user", "project"), "Whose running jobs count towards max-gpus. The default is user."),
    "min-nodes": (COUNT, "The fewest nodes that a job may ask for."),
    "min-gpus": (COUNT, "The fewest GPUs that a job may ask for."),
    "min-cpus": (COUNT, "The fewest CPUs that a job may ask for."),
    "min-memory": (MEMORY, "The least memory that a job may ask for, over all its nodes."),
}
_REQUIRED_OPTIONS: _Keys = {
    "required-options": (
        ListOf(NAMES),
        "Options that every job must set, by long name without dashes. An inner list means any one of them.",
    )
}
_SURROUNDINGS: _Keys = {
    "architecture": (Choice(*ARCHITECTURES), "The nodes' CPU architecture."),
    "internet": (FLAG, "The nodes can reach the internet."),
}
_RETIREMENT: _Keys = {
    "retired": (FLAG, "It is no longer in use, and a job that names it never starts."),
    "successor": (TEXT, "The one to use in place of a retired one."),
    "renamed-to": (TEXT, "Its new name, where the old one may still be accepted."),
}
_GPU_MODEL: _Keys = {
    "capability": (VERSION, "The CUDA compute capability of an NVIDIA GPU."),
    "vendor": (Choice("nvidia", "amd", "intel"), "Its maker. A GPU with a capability is NVIDIA's."),
}

GPU_TABLE = MapOf(Fields(_GPU_MODEL))

_GPU_TYPE = Fields(
    {
        **_GPU_MODEL,
        "slice-of": (TEXT, "For a MIG slice, the GRES type of the whole GPU."),
        "max-cpus": (COUNT, "The most CPUs that a job may take with each one."),
        "max-memory": (MEMORY, "The most memory that a job may take with each one."),
    }
)
_MODULES = Fields(
    {
        "names": (NAMES, "Module names, with or without a version; * is a wildcard."),
        "after": (NAMES, "Commands, one of which must come first; * is a wildcard."),
        "setup": (TEXT, "The line to suggest when none of `after` has run."),
        "versions": (
            Fields({"from": (VERSION, "The oldest."), "to": (VERSION, "The newest.")}),
            "The versions there are.",
        ),
        "instead": (TEXT, "Marks modules that the site does not have at all, and says what to do."),
    },
    required=["names"],
)
_PARTITION = Fields(
    {
        **_LIMITS,
        **_REQUIRED_OPTIONS,
        **_SURROUNDINGS,
        **_RETIREMENT,
        "closed": (FLAG, "It has nodes, but accepts no new job."),
        "use": (Choice("batch", "interactive"), "What the partition is meant for, if only one of the two."),
        "has-gpus": (FLAG, "For a partition whose nodes are not listed."),
        "needs-gpu": (FLAG, "It takes only jobs that ask for a GPU. This wins over gpu-partitions-need-gpu."),
        "total-gpus": (COUNT, "Its GPUs in all, where that is less than its nodes add up to."),
        "whole-nodes": (FLAG, "Each job gets whole nodes, and is billed for them."),
        "shared-partition": (TEXT, "With whole-nodes, where a job that needs only part of a node should go."),
        "must-be-named": (FLAG, "With picks-partition, the site never picks this one."),
        "cpu-jobs-go-to": (TEXT, "The partition to which the site moves a job that asks for no GPU."),
        "default-time": (DURATION, "The time limit of a job that sets none."),
        "default-cpus-per-gpu": (COUNT, "CPUs for each GPU, when the job asks for none."),
        "default-memory-per-gpu": (MEMORY, "Memory for each GPU, when the job asks for none."),
        "default-memory-per-cpu": (MEMORY, "Memory for each CPU, when the job asks for none."),
        "advised-cpus-per-gpu": (COUNT, "The site's advice on CPUs for each GPU."),
        "accounts": (NAMES, "The only accounts that may use it; * is a wildcard."),
        "denied-accounts": (NAMES, "Accounts that may not use it; * is a wildcard."),
        "qos": (NAMES, "The only QOS that may use it."),
        "denied-qos": (NAMES, "QOS that may not use it."),
        "modules": (ListOf(_MODULES), "Modules that its nodes lack, or have only after some set-up."),
        "unloads-modules": (NAMES, "Commands that unload every module; * is a wildcard."),
        "tools-off-path": (MapOf(TEXT), "Programs that are installed but not on PATH, each with its folder."),
    }
)
_NODES = Fields(
    {
        "names": (_HOSTS, "A Slurm node list, such as gpu[1-2]."),
        "count": (COUNT, "How many nodes, when not all are named."),
        "partitions": (NAMES, "The partitions that they belong to."),
        "gpus": (MapOf(COUNT), "GPUs on each node, by GRES type. Use `gpu` for GPUs with no type."),
        "gpu-memory": (MEMORY, "The memory of each GPU."),
        "gres": (MapOf(_GRES_COUNT), "Other GRES on each node. Once one group lists a kind, the others have none."),
        "cpus": (COUNT, "CPUs that jobs can use on each node, counting every hardware thread."),
        "memory": (MEMORY, "Memory on each node."),
        "sockets": (COUNT, "Sockets on each node."),
        "threads-per-core": (COUNT, "Hardware threads of each core."),
        "disk": (MEMORY, "Temporary disk on each node, which --tmp asks for."),
        "features": (NAMES, "What --constraint matches."),
        "at-most": (
            ListOf(Choice("count", "gpus", "cpus", "memory")),
            "The figures that are only upper bounds, as `gpulint sites` then shows them.",
        ),
        **_SURROUNDINGS,
    },
    required=["partitions"],
)
_QOS = Fields(
    {
        **_LIMITS,
        **_RETIREMENT,
        "boost": (COUNT, "Set on a QOS that any GPU job may take for a higher priority. The largest is the best."),
        "overrides-partition": (FLAG, "The partition's limits do not bind its jobs."),
    }
)
_ACCOUNT = Fields(
    {
        **_LIMITS,
        "qos": (NAMES, "The only QOS that it may use."),
        "default-qos": (TEXT, "The QOS of its jobs that name none."),
    }
)
_NAMES_IN_JOBS: _Keys = {
    "accounts": (NAMES, "Names of accounts; * is a wildcard."),
    "partitions": (NAMES, "Names of partitions."),
    "qos": (NAMES, "Names of QOS."),
    "gpu-types": (NAMES, "GRES types of GPUs."),
    "gres": (NAMES, "Kinds of GRES."),
    "features": (NAMES, "Features in --constraint."),
    "nodes": (NAMES, "Nodes in --nodelist or --exclude."),
}
_RECOGNISE = Fields(
    {
        **_NAMES_IN_JOBS,
        "together": (ListOf(Fields(_NAMES_IN_JOBS)), "Sets of names that identify it when a job has one of each kind."),
        "hints": (Fields(_NAMES_IN_JOBS), "Commoner names. With one of them, a typo of its own name identifies it."),
    }
)
_GPU_ACCOUNTS = Fields(
    {
        "names": (NAMES, "The accounts that GPU jobs must use; * is a wildcard."),
        "example": (TEXT, "The one to suggest."),
        "billed-at-gpu-rate": (FLAG, "CPU jobs must not use them."),
        "cpu-prefix": (TEXT, "A GPU account's name is this, then its group's CPU account."),
    }
)
_MODERN_FRAMEWORKS = Fields(
    {
        "min-capability": (VERSION, "The lowest compute capability that they may run on."),
        "constraint": (TEXT, "The --constraint that the site advises for them."),
        "partition": (TEXT, "A partition to suggest."),
    }
)

SITE = Fields(
    {
        "version": format_version(1),
        "name": (TEXT, "How findings name the site. The default is the file's name."),
        "title": (TEXT, "One line about the cluster."),
        "source": (TEXT, "Where the facts come from."),
        "date": (TEXT, "When they were taken."),
        "extends": (TEXT, "A built-in site, or a path from this file."),
        "slurm-version": (RELEASE, "The cluster's Slurm release."),
        "cluster-name": (TEXT, "Slurm's name for the cluster, as --clusters takes it, if that is not the site's name."),
        "recognise": (_RECOGNISE, "Names that only this site uses. Read from built-in sites, and not inherited."),
        "complete": (
            ListOf(Choice("partitions", "gpu-partitions", "qos", "accounts", "nodes", "features", "gpu-features")),
            "The lists that are whole, so that any other name is a mistake.",
        ),
        **_LIMITS,
        **_REQUIRED_OPTIONS,
        **_SURROUNDINGS,
        "default-partition": (TEXT, "The partition of a job that names none."),
        "picks-partition": (FLAG, "A job that names no partition goes to every one that fits it."),
        "default-qos": (TEXT, "The QOS of a job that names none."),
        "default-account": (TEXT, "The account of a job that names none, if it is the same for every user."),
        "enforce-partition-limits": (Choice("all", "any", "no"), "Slurm's EnforcePartLimits."),
        "refused-lists": (
            ListOf(Choice("qos", "gres", "mixed-partitions", "typed-gpu-partitions")),
            "Lists that the submit plugin refuses: of QOS, of GRES, of CPU and GPU partitions together, "
            "or of partitions along with a GPU type.",
        ),
        "max-array-index": (COUNT, "The highest array index: MaxArraySize less one."),
        "max-array-tasks": (COUNT, "The most tasks in one array."),
        "max-tasks-per-node": (COUNT, "Slurm's MaxTasksPerNode."),
        "cpus-are-cores": (FLAG, "A job gets one thread of each core, unless it asks for more."),
        "gres": (NAMES, "Every kind of GRES that the cluster has."),
        "gres-selectors": (
            MapOf(Choice("memory", "capability")),
            "Kinds of GRES that ask for no device, but for GPUs with at least that memory (40g) or capability (80).",
        ),
        "plugin-options": (NAMES, "Options that the cluster's SPANK plugins add. End one with = if it needs a value."),
        "gpu-accounts": (_GPU_ACCOUNTS, "For a site that keeps separate accounts for GPU jobs."),
        "gpu-partitions-need-gpu": (FLAG, "A job on a GPU partition must ask for a GPU."),
        "memory-per-gpu-is-shared": (FLAG, "A job should take no more of a node's memory than of its GPUs."),
        "containers-see-gpus": (FLAG, "A container sees the job's GPUs with neither --nv nor --rocm."),
        "restricted-options": (
            Fields({"options": (NAMES, "Long names without dashes."), "reason": (TEXT, "Why, and whom to ask.")}),
            "Options that need the admins' consent.",
        ),
        "modern-frameworks": (
            _MODERN_FRAMEWORKS,
            "The site's rule for PyTorch 2, TensorFlow 2.12, JAX and what is built on them.",
        ),
        "gpu-models": (MapOf(VERSION), "The compute capability of GRES types that gpulint does not know."),
        "gpu-types": (MapOf(_GPU_TYPE), "More about each GRES type."),
        "gpu-aliases": (MapOf(NAMES), "Words that may stand for a GRES type, each with the types that it means."),
        "other-gpu-types": (FLAG, "Jobs may name GRES types that this file lacks. Such a job's nodes are unknown."),
        "rules": (NAMES, "Files or folders of the site's own rules, from this file."),
        "tables": (NAMES, "Folders, from this file, whose tables add entries to gpulint's tables of the same name."),
        "severity": (MapOf(Choice("error", "warning", "note")), "The severity of a rule on this site, by id."),
        "help-links": (MapOf(_LINK), "A page to show with findings, by rule id; * is a wildcard, and {rule} the id."),
        "partitions": (MapOf(_PARTITION), "By name."),
        "nodes": (ListOf(_NODES), "Groups of identical nodes. List all of a partition's nodes, or none."),
        "qos": (MapOf(_QOS), "By name."),
        "accounts": (MapOf(_ACCOUNT), "By name; * and ? are wildcards, and [0-9] is one digit."),
    }
)
