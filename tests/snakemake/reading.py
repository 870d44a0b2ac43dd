"""Calls the Snakemake reader directly, inside a `symbol_scope`."""

from gpulint.frontends.interface import Context
from gpulint.frontends.snakemake import reader
from gpulint.slurm.building import Cluster
from gpulint.slurm.options.table import Releases
from gpulint.workspace.named_files import Files


def read_file(path, workspace):
    source = workspace.require(path)
    cluster = Cluster(None, Releases.of(None), {})
    return reader.read(source, Context(Files(source, workspace), cluster, []))
