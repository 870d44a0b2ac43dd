"""Seeded job headers for the lab's clusters: mostly plausible, with the slips that people make."""

import random

PARTITIONS = {
    "gpu_a100_80gb": "a100-pcie-80gb",
    "gpu_a100_40gb": "a100-pcie-40gb",
    "gpu_p100_16gb": "p100-sxm2-16gb",
    "gpu_v100_32gb": "v100-pcie-32gb",
    "gpu_rtx8000_48gb": "quadro-rtx8000",
    "gpu_gh200_144gb": "gh200",
    "gpu_interactive": "l4-24gb",
}
# Each option's usual values, then its odd ones.
ANY_JOB = {
    "time": ("10 90 1:30 4:00:00 12:00:00 1-0 1-05:00 0-30", "0 1h 1.5 2-12:00:01 11-0 1:2:3:4 UNLIMITED 00:90:00 1:"),
    "mem": ("1G 64G 100GB 4000 200g", "1.5G 64GiB 2T 0 800G -1 G 64K 400G"),
    "mem-per-cpu": ("1G 4G 2000", "100G 0 1.5G 800G"),
    "cpus-per-task": ("1 2 4 8", "0 24 33 49 200 1.5 x"),
    "nodes": ("1 1 2", "0 3 5 1-2 2-1 2-9 two 30 1,2"),
    "ntasks": ("1 2 4 8", "0 49 100 500 2.0"),
    "ntasks-per-node": ("1 2 4", "0 33 49 600"),
    "job-name": ("run a.b 'a b'", "a\\#b \"it's\" it's"),
    "output": ("%j.out logs/%x-%A_%a.out", "/dev/null"),
    "array": ("1-3 0-9%2 1,5 1-9:2", "3-1 1..3 0-1001 1-9:0 a [1-3] 1-"),
    "mail-type": ("END ALL BEGIN,FAIL none", "FINISH END,FAILED BEGIN|END"),
    "qos": ("normal", "gpu_bmrc_4hr gpu_bmrc_24hr fast interactive"),
    "signal": ("USR1@60 B:TERM@300 10", "USR3 USR1@99999 B:"),
    "dependency": ("singleton", "afterok: afterokay:1 after"),
    "exclude": ("compa001 compg031 compg[009-010]", "nosuch compa[001-004] compg[035-040] compa[1-"),
    "time-min": ("5", "9-0 x"),
    "begin": ("now+1hour tomorrow 16:00", "now+1h soon 25:00"),
    "distribution": ("block cyclic block:cyclic", "round block:x"),
    "hint": ("nomultithread compute_bound", "fast"),
    "open-mode": ("append truncate", "x"),
    "tmp": ("0", "1G 1.5G"),
    "mincpus": ("1 4", "0 200"),
    "threads-per-core": ("1", "2 0"),
    "comment": ("note 'two words'", "two\\ words"),
}
CPU_JOB = {
    "nodelist": ("compa001 compa[001-002]", "nosuch compg031"),
    "constraint": ("", "a100 nosuch"),
    "gres": ("none", "gpu:1"),
}
GPU_JOB = {
    "gpus": ("1 2 4", "0 5 9 30 TYPE:2 x"),
    "gpus-per-node": ("1 2", "0 5 TYPE:1 gpu:1"),
    "gpus-per-task": ("1", "2 5"),
    "cpus-per-gpu": ("2 4", "0 40 100"),
    "mem-per-gpu": ("10G 60G", "600G 0"),
    "ntasks-per-gpu": ("1 2", "0"),
    "constraint": (
        "a100|v100|p100|rtx8000|gh200|l4",
        "a100 v100 A100 a100&v100 (a100|l4) a100| |a100 nosuch a100,gh200",
    ),
    "nodelist": ("", "compg035 compg031 compg047 compa001 compg[035-036]"),
    "gpu-bind": ("closest none", "near"),
}
GRES = (
    "gpu:1 gpu:1 gpu:2 gpu gpu:TYPE:1",
    "gpu:0 gpu:4 gpu:5 gpu:7 gpu: gpu=1 GPU:1 gpu:a100:1 gpus:1 gpu:1,ssd:1 gpu:1.5",
)
SWITCHES = ["--exclusive", "--requeue", "--no-requeue", "--oversubscribe", "--no-kill", "--nice", "--contiguous"]
SHORT = {"time": "t", "nodes": "N", "ntasks": "n", "cpus-per-task": "c", "job-name": "J", "partition": "p", "qos": "q"}
SLIPS = ["--{0} = {1}", "-{0}={1}", "--{0}", "{0}={1}", "--{0}x={1}", "--{0}={1} please", "\u2013{0}={1}", "--{0}= {1}"]


def header(seed):
    rng = random.Random(seed)
    lines, gpu_type = [], "gh200"

    def add(name, usual, odd=""):
        choices = odd if odd and (rng.random() < 0.15 or not usual) else usual
        value = rng.choice(split(choices)).replace("TYPE", gpu_type)
        forms = [
            "--{0}={1}",
            "--{0}={1}",
            "--{0} {1}",
            "--{0}={1}  # why",
            *([f"-{SHORT[name]} {{1}}"] if name in SHORT else []),
        ]
        lines.append(rng.choice(SLIPS if rng.random() < 0.015 else forms).format(name, value))

    options = dict(ANY_JOB)
    if rng.random() < 0.6:
        partitions = rng.sample(sorted(PARTITIONS), 2 if rng.random() < 0.15 else 1)
        gpu_type = PARTITIONS[partitions[0]]
        add("account", "gpu_kir.prj gpu_kir.prj GPU_KIR.PRJ", "gpu_kir.prj gpu_kir.prj kir.prj nosuch")
        add("partition", ",".join(partitions), f"{partitions[0]} {partitions[0][:-1]} short")
        options |= GPU_JOB
        if rng.random() < 0.7:
            add("gres", *GRES)
        else:
            add(name := rng.choice(["gpus", "gpus-per-node", "gpus-per-task"]), *options.pop(name))
    else:
        add("account", "kir.prj gpu_kir.prj")
        add("partition", "short long short,long", "Short medium")
        options |= CPU_JOB
    weights = [
        4 if name in ("time", "mem", "cpus-per-task", "nodes", "ntasks", "ntasks-per-node") else 1 for name in options
    ]
    for name in rng.choices(list(options), weights, k=rng.randint(1, 5)):
        add(name, *options[name])
    lines += rng.sample(SWITCHES, rng.choice([0, 0, 0, 1, 2]))
    rng.shuffle(lines)
    return "#!/bin/bash\n" + "".join(f"#SBATCH {line}\n" for line in lines) + "true\n"


def split(choices):
    """On spaces, except those that a value quotes or escapes."""
    words = choices.replace("'a b'", "'a\0b'").replace("'two words'", "'two\0words'").replace("\\ ", "\\\0").split(" ")
    return [word.replace("\0", " ") for word in words]
