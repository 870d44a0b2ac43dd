id: gpus-left-idle
severity: warning
effect: waste
summary: A launcher starts fewer workers than the job has GPUs.
details: Several launchers in one job, or a single process, may use the other GPUs, so those are not reported.
superseded-by: [launcher-nodes-mismatch, launcher-per-task, launcher-without-srun, gpus-over-node, gpus-over-cap]
for: {work: workloads, launch: work.launches}
let:
  job: launch.job
  gpus: job.gpus_on_node
  workers: launch.processes * (launch.nodes or 1)
when: [len(work.launches) == 1, not launch.run.command.is_in_background]
also: {the GPUs: job.gpus}
cases:
  - when: [launch.is_per_task or launch.copies_per_node == 1, workers > 1, launch.processes < gpus]
    at: launch.processes
    message: "{launch} runs {count(launch.processes, 'worker')} on each node, so {gpus - launch.processes} of its {gpus} GPUs are paid for and idle"
    help: "write {launch.process_option}={gpus * (launch.nodes or 1) if launch.counts_all_nodes else gpus}{' (it counts all nodes)' if launch.counts_all_nodes else ''}, or ask for fewer GPUs"
  - when: [gpus > 0, launch.nodes < job.node_count, launch.started_nodes == 1, not launch.spreads, not work.reaches_other_nodes, len(work.runs) == 1]
    at: launch
    message: "{launch} runs on the first of {job.node_count} nodes only, so the GPUs of the others are paid for and idle"
    help: "start it with srun and {launch.node_option}={job.node_count}, or ask for one node"
examples:
  - bad: "#!/bin/bash\n#SBATCH --gres=gpu:4\ntorchrun --nproc_per_node=2 fit.py\n"
  - bad: "#!/bin/bash\n#SBATCH -N 2 --gres=gpu:2\ntorchrun --nproc_per_node=2 fit.py\n"
  - good: "#!/bin/bash\n#SBATCH --gres=gpu:4\ntorchrun --nproc_per_node=1 fit.py\n"
