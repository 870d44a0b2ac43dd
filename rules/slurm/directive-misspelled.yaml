id: directive-misspelled
severity: warning
effect: broken
summary: A directive is indented or misspelt, so sbatch takes it for a comment.
details: >-
  `##SBATCH`, and `# SBATCH` or `#xSBATCH` among live directives, are taken to be switched off on purpose.
  A word such as `#YBATCH`, or a near miss with no option of Slurm's behind it, is taken to be another tool's.
for: {problem: problems}
help: "start the line with #SBATCH, or with ##SBATCH to switch it off"
fix: {edits: {replace: problem.target, with: "#SBATCH"}}
cases:
  - when: problem.kind == 'indented'
    message: sbatch ignores an indented directive
  - when: problem.kind == 'misspelled'
    message: "sbatch takes `{problem.value}` for a comment, and ignores this line"
  - when: problem.kind == 'no-hash'
    message: "without its #, this directive is a command, and the header ends here"
  - when: problem.kind == 'after-shebang'
    message: sbatch ignores a directive on the shebang's line
    help: give it a line of its own
    fix: {edits: {replace: problem.target, with: "{problem.suggestion}"}, when: problem.suggestion}
examples:
  - {bad: "#!/bin/bash\n#SBATCH -t 10\nSBATCH --mem=8G\n", fixed: "#!/bin/bash\n#SBATCH -t 10\n#SBATCH --mem=8G\n"}
  - {bad: "#!/bin/bash #SBATCH --mem=8G\n", fixed: "#!/bin/bash\n#SBATCH --mem=8G\n"}
  - {bad: "#!/bin/bash\n#SBTACH --mem=8G\n", fixed: "#!/bin/bash\n#SBATCH --mem=8G\n"}
  - bad: "#!/bin/bash\n  #SBATCH --mem=8G\n"
  - good: "#!/bin/bash\n#SBATCH --time=10\n# SBATCH --mem=8G\n"
  - good: "#!/bin/bash\n#sbatch --time 10 --partition short -n 1 --mem 8G\nsbatch \"$@\"\n"
  - good: "#!/bin/bash\n# Usage:\n#   sbatch --time=10 job.sh\n#sbatch -c 4 job.sh\nsrun ./run\n"
