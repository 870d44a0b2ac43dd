id: array-log-collision
severity: warning
effect: broken
summary: The tasks of an array all write the same log file.
for: {job: jobs, stream: "['output', 'error']"}
let: {log: "job.options[stream]"}
when:
  - job.array.tasks > 1
  - log.value
  - not matches(log.value, '%[0-9]*[ajJb]|^/dev/|^none$')
  - not matches(job.options['open-mode'].value, '^[aA]')
at: log
also: {the array: job.array}
message: "all {job.array.tasks} tasks of the array write {log.value}, and overwrite one another"
help: "put %a, the task's index, in the name: --{stream}={replace(log.value, '(?=[.][^./]*$)|(?<![.]...)(?<![.]..)(?<![.].)$', '_%a')}"
examples:
  - bad: "#!/bin/bash\n#SBATCH --array=1-9 --output=run-%A.log\n"
  - good: "#!/bin/bash\n#SBATCH --array=1-9 --output=run-%A_%a.log\n"
