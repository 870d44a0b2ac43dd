"""Generated projects of any size, at least one kind for each front end."""

import json
from collections.abc import Callable
from typing import NamedTuple

from scripts import job

TOO_LONG = "time-over-partition-limit"
UNDERSIZED = "oci-create-undersized"
ACCOUNT = "gpu_kir.prj"
PARTITION = "gpu_a100_80gb"
CLUSTER = "oci_core_compute_gpu_memory_cluster"


class Run(NamedTuple):
    """One job, step or call of a project. In a format string it is its number."""

    number: int
    is_faulty: bool

    def __str__(self):
        return str(self.number)

    @property
    def hours(self):
        return 72 if self.is_faulty else 30

    @property
    def hosts(self):
        return 4 if self.is_faulty else 18


class Input(NamedTuple):
    name: str  # it starts with that of its front end
    files: Callable[[list[Run]], dict[str, str]]  # the texts by path
    count: int  # of runs in the smaller project
    fault: str  # the rule that finds it
    checked: str = "."
    jobs: int | None = None  # if the runs are the steps of so many jobs

    @property
    def front_end(self):
        return self.name.partition(",")[0]


def each(part, runs):
    return "".join(map(part, runs))


def options(run):
    return f"-J run{run} -A {ACCOUNT} -p {PARTITION} --gres gpu:1 -c 8 -t {run.hours}:00:00"


def sbatch(run, seed):
    return f'sbatch {options(run)} --wrap "./simulate --seed {seed}"'


def script(run, lines=40):
    return job(run.number, lines).replace("30:00:00", f"{run.hours}:00:00")


def job_scripts(runs):
    return {f"job{run}.sh": script(run) for run in runs}


def long_job_script(runs):
    """One job, in which each step comes after 25 other lines."""
    other_lines = [line for line in job(0, len(runs) * 30).splitlines()[3:] if not line.startswith("srun")]

    def step(run):
        lines = other_lines[run.number * 25 : (run.number + 1) * 25]
        return "\n".join([*lines, f"srun -c {16 if run.is_faulty else 8} ./simulate --seed {run}\n"])

    return {"job.sh": job(0, 0) + each(step, runs)}


def sbatch_lines(runs):
    return {"submit.sh": "#!/bin/bash\n" + each(lambda run: f"SEED={run}\n{sbatch(run, '$SEED')}\n", runs)}


def submitted_scripts(runs):
    """Each script gets its account from the one file that submits them all."""
    scripts = {path: text.replace(f"#SBATCH --account {ACCOUNT}\n", "") for path, text in job_scripts(runs).items()}
    return scripts | {"submit.sh": "#!/bin/bash\n" + each(lambda run: f"sbatch -A {ACCOUNT} job{run}.sh\n", runs)}


def oci_commands(runs):
    def create(run):
        return (
            f'id{run}=$(oci compute compute-gpu-memory-cluster create --availability-domain "$DOMAIN" \\\n'
            '    -c "$COMPARTMENT" --compute-cluster-id "$RDMA" --instance-configuration-id "$CONFIGURATION" \\\n'
            f'    --gpu-memory-fabric-id "$FABRIC{run}" --size {run.hosts} --query data.id --raw-output)\n'
        )

    return {"create.sh": "#!/bin/bash\n" + each(create, runs)}


def github_workflow(runs):
    def ci_job(run):
        return (
            f"  run{run}:  # run {run}\n    runs-on: self-hosted\n    env: {{SEED: {run}}}\n    steps:\n"
            f"      - uses: actions/checkout@v4\n      - run: {sbatch(run, '$SEED')}\n"
        )

    return {".github/workflows/runs.yml": "on: push\njobs:\n" + each(ci_job, runs)}


def gitlab_pipeline(runs):
    def ci_job(run):
        return f"run{run}:\n  extends: .gpu\n  variables: {{SEED: {run}}}\n  script: {sbatch(run, '$SEED')}\n"

    return {".gitlab-ci.yml": ".gpu:\n  before_script: module load CUDA\n" + each(ci_job, runs)}


def justfile(runs):
    return {
        "justfile": each(
            lambda run: f'seed{run} := "{run}"\n\nrun{run}:\n    {sbatch(run, f"{{{{seed{run}}}}}")}\n\n', runs
        )
    }


def makefile(runs):
    return {"Makefile": each(lambda run: f"run{run}: SEED = {run}\nrun{run}:\n\t{sbatch(run, '$(SEED)')}\n\n", runs)}


def markdown(runs):
    return {"guide.md": each(lambda run: f"## Run {run}\n\nSubmit this:\n\n```bash\n{script(run, 4)}```\n\n", runs)}


def notebook(runs):
    cells = [
        {"cell_type": "code", "outputs": [], "source": [f"seed{run} = {run}\n", f"!{sbatch(run, f'{{seed{run}}}')}"]}
        for run in runs
    ]
    return {"runs.ipynb": json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=1)}


def python_functions(imports, body, runs):
    return {"runs.py": imports + each(lambda run: f"\n\ndef run{run}():\n{body(run)}", runs)}


def python_commands(runs):
    def body(run):
        return (
            f'    with open("job{run}.sh", "w") as file:\n'
            f'        file.write("#!/bin/bash\\n./simulate --seed {run}\\n")\n'
            f'    subprocess.run("sbatch {options(run)} job{run}.sh", shell=True)\n'
        )

    return python_functions("import subprocess\n", body, runs)


def submitit_executors(runs):
    def body(run):
        return (
            '    executor = submitit.AutoExecutor(folder="logs")\n'
            f'    executor.update_parameters(slurm_account="{ACCOUNT}", slurm_partition="{PARTITION}")\n'
            f'    executor.update_parameters(slurm_gres="gpu:1", timeout_min={run.hours * 60})\n'
            f"    executor.submit(simulate, {run})\n"
        )

    return python_functions("import submitit\nfrom model import simulate\n", body, runs)


def dask_clusters(runs):
    def body(run):
        return (
            f'    return SLURMCluster(account="{ACCOUNT}", queue="{PARTITION}", cores=8, memory="32GiB",\n'
            f'        walltime="{run.hours}:00:00", job_extra_directives=["--gres=gpu:1"])\n'
        )

    return python_functions("from dask_jobqueue import SLURMCluster\n", body, runs)


def oci_sdk_calls(runs):
    def body(run):
        return (
            "    details = oci.core.models.CreateComputeGpuMemoryClusterDetails(\n"
            '        availability_domain="a", compartment_id=COMPARTMENT, compute_cluster_id=RDMA,\n'
            f"        instance_configuration_id=CONFIGURATION, size={run.hosts})\n"
            "    oci.core.ComputeClient({}).create_compute_gpu_memory_cluster(details)\n"
        )

    return python_functions("import oci\nfrom ids import COMPARTMENT, CONFIGURATION, RDMA\n", body, runs)


def hydra_configs(runs):
    """One app, with a launcher config for each job."""
    files = {
        "train.py": 'import hydra\n\n\n@hydra.main("conf", "config")\ndef main(config):\n    print(config)\n',
        "conf/config.yaml": "defaults:\n  - _self_\nseed: 1\n",
    }
    for run in runs:
        files[f"conf/hydra/launcher/run{run}.yaml"] = (
            f"defaults:\n  - submitit_slurm\naccount: {ACCOUNT}\npartition: {PARTITION}\ngres: gpu:1\n"
            f"timeout_min: {run.hours * 60}\n"
        )
    return files


def terraform_resource(run):
    return (
        f'variable "hosts{run}" {{ default = {run.hosts} }}\n\n'
        f'resource "{CLUSTER}" "rack{run}" {{\n'
        "  availability_domain       = var.domain\n  compartment_id            = var.compartment\n"
        "  compute_cluster_id        = var.rdma\n  instance_configuration_id = var.configuration\n"
        f"  gpu_memory_fabric_id      = var.fabrics[{run}]\n  size                      = var.hosts{run}\n}}\n\n"
    )


def terraform_variables():
    return "".join(
        f'variable "{name}" {{}}\n' for name in ("domain", "compartment", "rdma", "configuration", "fabrics")
    )


def terraform_file(runs):
    return {"main.tf": terraform_variables() + each(terraform_resource, runs)}


def terraform_files(runs):
    """One module, with a file for each cluster."""
    return {"variables.tf": terraform_variables()} | {f"rack{run}.tf": terraform_resource(run) for run in runs}


def terraform_modules(runs):
    """One root, which calls a module for each cluster."""
    calls = each(lambda run: f'module "rack{run}" {{\n  source = "./rack{run}"\n}}\n', runs)
    return {"main.tf": calls} | {f"rack{run}/main.tf": terraform_file([run])["main.tf"] for run in runs}


def terraform_plan(runs):
    changes = []
    for run in runs:
        after = {"size": str(run.hosts), "gpu_memory_fabric_id": f"ocid1.computegpumemoryfabric.oc1.iad.a{run}"}
        change = {"actions": ["create"], "before": None, "after": after}
        changes.append({"address": f"{CLUSTER}.rack{run}", "mode": "managed", "type": CLUSTER, "change": change})
    return {"plan.json": json.dumps({"format_version": "1.2", "resource_changes": changes})}


def snakemake_rule(run):
    return (
        f'rule step{run}:\n    output: "out/{run}.txt"\n    threads: 8\n'
        f'    resources: gres="gpu:1", runtime={run.hours * 60}\n'
        '    shell: "./simulate --threads {threads} > {output}"\n\n'
    )


def snakemake_profile():
    resources = f"default-resources:\n  slurm_account: {ACCOUNT}\n  slurm_partition: {PARTITION}\n"
    return {"profiles/default/config.yaml": f"executor: slurm\njobs: 20\n{resources}"}


def snakefile(runs):
    return snakemake_profile() | {"Snakefile": each(snakemake_rule, runs)}


def snakemake_files(runs):
    """One workflow, with a file for each rule."""
    rules = {f"rules/step{run}.smk": snakemake_rule(run) for run in runs}
    return snakemake_profile() | rules | {"Snakefile": each(lambda run: f'include: "rules/step{run}.smk"\n', runs)}


def nextflow_process(run):
    return (
        f"process STEP{run} {{\n    cpus 8\n    time {run.hours}.h\n\n    output:\n    path 'out.txt'\n\n"
        '    script:\n    """\n    ./simulate --threads ${task.cpus} > out.txt\n    """\n}\n\n'
    )


def nextflow_pipeline(definitions, runs):
    settings = f"executor = 'slurm'\n    queue = '{PARTITION}'\n    clusterOptions = '-A {ACCOUNT} --gres gpu:1'"
    calls = each(lambda run: f"    STEP{run}()\n", runs)
    return {"nextflow.config": f"process {{\n    {settings}\n}}\n", "main.nf": f"{definitions}workflow {{\n{calls}}}\n"}


def nextflow_file(runs):
    return nextflow_pipeline(each(nextflow_process, runs), runs)


def nextflow_files(runs):
    """One pipeline, with a module for each process."""
    modules = {f"modules/step{run}.nf": nextflow_process(run) for run in runs}
    return modules | nextflow_pipeline(
        each(lambda run: f"include {{ STEP{run} }} from './modules/step{run}'\n", runs), runs
    )


INPUTS = (
    Input("shell, job scripts", job_scripts, 20, TOO_LONG),
    Input("shell, one long job", long_job_script, 16, "step-exceeds-allocation", jobs=1),
    Input("shell, sbatch lines", sbatch_lines, 60, TOO_LONG),
    Input("shell, submitted scripts", submitted_scripts, 12, TOO_LONG),
    Input("shell, OCI CLI", oci_commands, 100, UNDERSIZED),
    Input("ci, GitHub", github_workflow, 32, TOO_LONG),
    Input("ci, GitLab", gitlab_pipeline, 32, TOO_LONG),
    Input("dask", dask_clusters, 32, TOO_LONG),
    Input("hydra", hydra_configs, 20, TOO_LONG),
    Input("just", justfile, 60, TOO_LONG),
    Input("make", makefile, 60, TOO_LONG),
    Input("markdown", markdown, 60, TOO_LONG, "guide.md"),
    Input("nextflow, one file", nextflow_file, 40, TOO_LONG),
    Input("nextflow, many files", nextflow_files, 20, TOO_LONG),
    Input("notebook", notebook, 60, TOO_LONG),
    Input("oci_sdk", oci_sdk_calls, 40, UNDERSIZED),
    Input("python", python_commands, 32, TOO_LONG),
    Input("snakemake, one file", snakefile, 40, TOO_LONG),
    Input("snakemake, many files", snakemake_files, 20, TOO_LONG),
    Input("submitit", submitit_executors, 32, TOO_LONG),
    Input("terraform, one file", terraform_file, 100, UNDERSIZED),
    Input("terraform, many files", terraform_files, 20, UNDERSIZED),
    Input("terraform, many modules", terraform_modules, 20, UNDERSIZED),
    Input("terraform_plan", terraform_plan, 200, UNDERSIZED),
)
