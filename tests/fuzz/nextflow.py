"""Fuzz the Nextflow reader with atheris. A fault stops the run, and its input is saved.

pip install atheris && python -m tests.fuzz.nextflow CORPUS_DIR -max_total_time=600
"""

import contextlib
import sys
from pathlib import Path

SEPARATOR = "\n----\n"  # between the config and the script
SEEDS = [
    """params { q = 'a'; n = 2 }
def most(x) { if (x > 4) return 4 else return x }
profiles { hpc { process { executor = 'slurm'; queue = { task.time <= 30.h ? params.q : "b$params.n" }
withLabel: '!gpu|x.*' { cpus = { most(params.n * task.attempt) }; accelerator = [request: 1] } } } }
executor.account = 'lab'
----
process A { time '1d 2h'; memory { [8.GB, '1 GB' as MemoryUnit].min() }
script: def n = task.ext.n ?: 1
\"\"\"run ${n} \\$X\"\"\" }
workflow { A() }""",
    """process.executor = 'slurm' // gpulint: ignore[x]
process.resourceLimits = [cpus: 2, time: 1.5.h]
env.A = /x/
----
include { A as B } from './main'
process A { label 'x'; cpus 4; module 'a:b'; clusterOptions { ['-A a', "-p ${x}"].join(' ') }
shell: '''run !{task.cpus}''' }
workflow W { A | B }""",
    "process { executor = 'slurm'; withName: X { time = 4; partition = 'a' } }\nincludeConfig 'x'",
]


def read_as_pipeline(text):
    """The number of jobs. It may only succeed or raise gpulint's own errors."""
    from gpulint.errors import GpulintError
    from gpulint.frontends.interface import Context
    from gpulint.frontends.nextflow.reader import read
    from gpulint.slurm.building import Cluster
    from gpulint.slurm.options.table import Releases
    from gpulint.text.symbolic import symbol_scope
    from gpulint.workspace.named_files import Files
    from gpulint.workspace.workspace import Workspace

    workspace = Workspace(environment={})
    config, _, script = text.partition(SEPARATOR)
    workspace.set_buffer("/no-such-folder/nextflow.config", config.encode())
    workspace.set_buffer("/no-such-folder/main.nf", script.encode())
    with contextlib.suppress(GpulintError), symbol_scope():
        source = workspace.require("/no-such-folder/main.nf" if script else "/no-such-folder/nextflow.config")
        cluster = Cluster(None, Releases.of(None), workspace.environment)
        reading = read(source, Context(Files(source, workspace), cluster, []))
        for problem in reading.problems:
            place = problem.span.written()
            assert 0 <= place.start <= place.end <= len(place.source.text)
        return len(reading.jobs)
    return 0


def main():
    import atheris

    with atheris.instrument_imports(include=["gpulint.frontends.nextflow"]):
        read_as_pipeline(SEEDS[0])
    corpus = Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS):
        (corpus / f"seed-{number}").write_text(seed)
    arguments = [sys.argv[0], "-max_len=800", "-timeout=20", *sys.argv[1:]]
    atheris.Setup(arguments, lambda data: read_as_pipeline(data.decode(errors="replace")))
    atheris.Fuzz()


if __name__ == "__main__":
    main()
