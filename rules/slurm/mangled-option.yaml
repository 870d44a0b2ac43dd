id: mangled-option
severity: warning
effect: broken
summary: Slurm accepts an option but reads it differently from how it was meant.
superseded-by: [unknown-partition, unknown-qos, unknown-account, unknown-node]
for: {problem: problems}
cases:
  - when:
      - problem.kind == 'misread'
      # gpu-account-missing names the cause.
      - not (site.gpu_accounts and any(known(job.account) == problem.value and known(job.wants_gpus) for job in jobs))
    message: "Slurm reads this as {problem.option} with the value `{problem.value}`"
    help: "write {problem.suggestion}"
    fix: {edits: {replace: problem.target, with: "{problem.suggestion}"}}
  - when: problem.kind == 'dropped-word'
    message: "`{problem.value}` is not a mail event, so Slurm drops it without a word"
    help: "{'write ' + problem.suggestion if problem.suggestion else 'use BEGIN, END, FAIL, REQUEUE, TIME_LIMIT or ALL'}"
examples:
  - {bad: "#!/bin/bash\n#SBATCH -output=run.log\n", fixed: "#!/bin/bash\n#SBATCH --output=run.log\n"}
  - bad: "#!/bin/bash\n#SBATCH --mail-type=END,FAILED\n"
  - good: "#!/bin/bash\n#SBATCH -orun.log\n"
