id: unset-slurm-variable
severity: warning
effect: broken
summary: The job uses a `SLURM_*` variable that none of its options sets.
details: >-
  A `:-` default, a test of the variable, and merely printing it are fine.
  So is an option that a comment gives on an `sbatch` line.
for: {work: workloads, use: work.unset_variables}
message: "{use.name} is empty here, because Slurm sets it only for a job with --{use.option}"
cases:
  - when:
      - use.option == 'gpus-per-node' or (use.option == 'gpus' and known(work.job.node_count) == 1)
      - known(work.job.wants_gpus)
    help: write $SLURM_GPUS_ON_NODE, which every GPU job has
  - when: ["like(use.option, 'mem*')", work.job.memory_options]
    help: "ask for memory with --{use.option} in place of --{first(work.job.memory_options).name}"
  - help: "add #SBATCH --{use.option}=N, or give a default: ${{{replace(use.name, '[$]', '')}:-1}}"
examples:
  - bad: "#!/bin/bash\n#SBATCH --time=10\n./run --threads $SLURM_CPUS_PER_TASK\n"
  - good: "#!/bin/bash\n#SBATCH --time=10\n./run --threads ${SLURM_CPUS_PER_TASK:-1}\n"
  - good: "#!/bin/bash\n# Usage: sbatch --cpus-per-task 8 job.sh\n#SBATCH --time=10\n./run -j $SLURM_CPUS_PER_TASK\n"
