id: variable-in-directive
severity: error
effect: broken
rejected-when: problem.is_refused
summary: A directive holds `$X`, `$( )` or `~`, which sbatch does not expand.
for: {problem: problems}
when: problem.kind == 'variable'
message: "no shell reads a directive, so `{problem.value}` stays as it is{' and sbatch refuses the job' if problem.is_refused else ''}"
cases:
  - let: {code: "'%u' if 'USER' in problem.value else '%x' if 'JOB_NAME' in problem.value else '%a' if 'TASK_ID' in problem.value else '%j' if matches(problem.value, 'JOB_?ID') else None"}
    when: ["problem.option in ['--output', '--error']", code]
    help: "write {code}, which Slurm fills in"
  - help: "write the value out, or give it at submission: sbatch {problem.option or '--OPTION'}=..."
examples:
  - bad: "#!/bin/bash\n#SBATCH --output=$HOME/%j.out\n"
  - good: "sbatch <<END\n#!/bin/bash\n#SBATCH --output=$HOME/%j.out\nEND\n"
