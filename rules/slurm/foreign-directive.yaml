id: foreign-directive
severity: warning
effect: broken
summary: A `#PBS` or `#BSUB` line changes the Slurm job.
for: {problem: problems}
help: "remove the line, or add #SBATCH --ignore-pbs"
cases:
  - when: problem.kind == 'foreign'
    also: {overridden: problem.other}
    message: "sbatch reads {problem.option} lines too, so the job gets {problem.detail} rather than {problem.value}"
  - when: problem.kind == 'foreign-only'
    message: "sbatch reads {problem.option} lines too, so the job gets {problem.detail}"
examples:
  - bad: "#!/bin/bash\n#SBATCH -p gpu\n#PBS -q batch\n"
  - good: "#!/bin/bash\n#SBATCH -J train\n#PBS -N train\n"
