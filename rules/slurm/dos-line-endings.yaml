id: dos-line-endings
severity: error
effect: rejected
summary: A job script has Windows or old Mac line endings.
for: {problem: problems}
help: save it with Unix (LF) line endings, or run gpulint --fix
fix: {safe: true, edits: {save-as: unix-lines}}
cases:
  - when: problem.kind == 'dos-line-endings'
    message: sbatch refuses a script with Windows (CRLF) line endings
  - when: problem.kind == 'mac-line-endings'
    effect: broken
    message: with CR line endings the script is one long line, so no directive or command in it is read
examples:
  - {bad: "#!/bin/bash\r\n#SBATCH --time=10\r\n./run\r\n", fixed: "#!/bin/bash\n#SBATCH --time=10\n./run\n"}
  - {bad: "#!/bin/bash\r#SBATCH --time=10\r./run\r", fixed: "#!/bin/bash\n#SBATCH --time=10\n./run\n"}
  - good: "#!/bin/bash\n#SBATCH --time=10\n./run\n"
