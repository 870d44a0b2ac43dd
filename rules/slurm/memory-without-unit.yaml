id: memory-without-unit
severity: warning
effect: broken
summary: A small memory size has no unit, so it is megabytes.
details: A comment that says megabytes keeps it quiet, and so does 100 or more for each CPU, which is hardly gigabytes.
for: {job: jobs, option: job.memory_options}
let: {amount: number(known(option.value))}
when:
  - 0 < amount <= (99 if option.name == 'mem-per-cpu' else 512)
  - not matches(option.remark, '(?i)\\bMi?B\\b|\\d ?M(i?B)?\\b|megabyte')
message: "without a unit this is {amount} megabytes, and the job is killed if it uses more"
cases:
  - when: job.language == 'sbatch'
    help: "write --{option.name}={amount}G, or {amount}M if megabytes are meant"
  - help: "write {spell(job, option.name, gb(amount))} if gigabytes are meant"
examples:
  - bad: "#!/bin/bash\n#SBATCH --mem=64\n"
  - good: "#!/bin/bash\n#SBATCH --mem=16000\n"
  - good: "#!/bin/bash\n#SBATCH --mem=200  # 200M\n"
