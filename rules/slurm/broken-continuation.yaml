id: broken-continuation
severity: error
effect: broken
summary: A blank follows the backslash that should continue a command.
for: {problem: problems}
when: problem.kind == 'broken-continuation'
message: a blank follows this backslash, so the command ends here and the next line runs as a command of its own
help: make the backslash the last character of the line
fix:
  when: problem.suggestion
  edits: {replace: problem.target, with: "{problem.suggestion}"}
examples:
  - bad: "#!/bin/bash\n#SBATCH -t 10\n./fit --fast \\ \n  --epochs 3\n"
    fixed: "#!/bin/bash\n#SBATCH -t 10\n./fit --fast \\\n  --epochs 3\n"
  - bad: "#!/bin/bash\n#SBATCH -t 10\n./fit --fast \\ # quicker\n--epochs 3\n"
  - good: "#!/bin/bash\n#SBATCH -t 10\ncut -d \\ \necho \"a \\ \n  b\"\n"
