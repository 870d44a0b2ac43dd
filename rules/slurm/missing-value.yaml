id: missing-value
severity: error
effect: broken
rejected-when: problem.is_refused
summary: An option has no value, or takes the next option for one.
for: {problem: problems}
help: "write {problem.option}=VALUE, or remove the option"
cases:
  - when: problem.kind == 'missing-value'
    message: "{problem.option} has no value, so Slurm refuses the job"
  - when: problem.kind == 'swallowed-option'
    message: "{problem.option} has no value, so it takes `{problem.value}` for one, and that option is lost"
examples:
  - bad: "#!/bin/bash\n#SBATCH --job-name\n#SBATCH --time=10\n"
  - good: "#!/bin/bash\n#SBATCH --job-name train\n#SBATCH --time=10\n"
