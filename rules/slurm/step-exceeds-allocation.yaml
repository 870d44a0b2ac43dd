id: step-exceeds-allocation
severity: error
effect: broken
summary: An `srun` step asks for more than its job has.
for: {step: steps}
let: {job: step.job}
when: [step.command != job.submission, not job.is_heterogeneous]
help: ask for less on the srun line, or for more for the job
cases:
  - when: step.nodes > job.node_count
    at: step.nodes
    also: {the job: job.nodes}
    message: "this step asks for {step.nodes} nodes, but the job has {job.node_count}, so srun fails"
    help: "ask for --nodes {step.nodes} for the job; if you do so when you submit, add # gpulint: sbatch-args=--nodes {step.nodes}"
  - when: [step.gpus_per_node > job.gpus_on_node, job.gpus > 0 or site, not job.is_exclusive]
    at: step.gpus_per_node
    also: {the job: job.gpus}
    message: "this step asks for {count(step.gpus_per_node, 'GPU')} a node, but the job has {job.gpus_on_node}, so srun fails"
  - when: [step.gpus_in_all > job.gpus, job.gpus > 0 or site, job.node_count, not job.is_exclusive]
    at: step.gpus_in_all
    also: {the job: job.gpus}
    message: "this step asks for {count(step.gpus_in_all, 'GPU')}, but the job has {job.gpus}, so srun fails"
  - when:
      - step.options['ntasks'] or step.options['cpus-per-task'] or step.options['ntasks-per-node']
      - job.cpus_per_task or (step.cpus_per_task is None and job.options['ntasks'] and not job.wants_gpus)
      - not (job.is_exclusive or job.options['mincpus'] or job.options['overcommit'] or step.options['overcommit'])
      - job.tasks and step.cpus > job.cpus
    at: step.cpus
    also: {the job: job.cpus}
    message: "this step needs {step.cpus} CPUs, but the job has {job.cpus}, so srun fails"
examples:
  - bad: "#!/bin/bash\n#SBATCH --nodes=1 --gres=gpu:2\nsrun --gres=gpu:4 ./run\n"
  - bad: "#!/bin/bash\n#SBATCH --ntasks=2\nsrun -n 8 ./run\n"
  - good: "#!/bin/bash\n#SBATCH --nodes=2 --gres=gpu:2\nsrun -N 1 --gres=gpu:2 ./run\n"
