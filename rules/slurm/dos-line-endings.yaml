id: dos-line-endings
severity: error
effect: rejected
summary: A job script has Windows line endings.
for: {problem: problems}
when: problem.kind == 'dos-line-endings'
message: sbatch refuses a script with Windows (CRLF) line endings
help: save it with Unix (LF) line endings, or run gpulint --fix
fix: {safe: true, edits: {save-as: unix-lines}}
examples:
  - {bad: "#!/bin/bash\r\n#SBATCH --time=10\r\n./run\r\n", fixed: "#!/bin/bash\n#SBATCH --time=10\n./run\n"}
  - good: "#!/bin/bash\n#SBATCH --time=10\n./run\n"
