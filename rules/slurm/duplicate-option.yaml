id: duplicate-option
severity: warning
effect: broken
summary: A header sets an option twice, to different values.
for: {problem: problems}
when: problem.kind == 'duplicate'
also: {this one wins: problem.other}
message: "{problem.value} has no effect, because {problem.detail} replaces it"
help: "{'join the two with a comma, or remove one' if matches(problem.value, '^--(gres|exclude|mail-type|licenses|export)=') else 'remove one of them'}"
examples:
  - bad: "#!/bin/bash\n#SBATCH --time=1:00:00\n#SBATCH -t 2:00:00\n"
  - good: "#!/bin/bash\n#SBATCH --time=1:00:00\n#SBATCH -t 60\n"
