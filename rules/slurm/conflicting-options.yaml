id: conflicting-options
severity: error
effect: rejected
summary: Two options cannot go together, or their counts cannot both be true.
for: {problem: problems}
also: {and this: problem.other}
cases:
  - when: problem.kind == 'exclusive-options'
    message: "Slurm refuses {problem.option} together with {problem.value}"
    help: keep one of them
  - when: problem.kind == 'impossible-counts'
    message: "Slurm refuses {problem.option} with {problem.value}: {problem.detail}"
    help: change one of them, or drop one and let Slurm work it out
  - when: problem.kind == 'needs-option'
    message: "Slurm refuses {problem.option} without {problem.value}"
    help: "add {problem.value}=..."
examples:
  - bad: "#!/bin/bash\n#SBATCH --mem=8G --mem-per-cpu=2G\n"
  - bad: "#!/bin/bash\n#SBATCH --nodes=2 --gpus=1\n"
  - good: "#!/bin/bash\n#SBATCH --nodes=2 --gpus=2\n"
