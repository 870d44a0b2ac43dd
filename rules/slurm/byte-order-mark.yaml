id: byte-order-mark
severity: error
effect: rejected
summary: A job script has a byte-order mark, or is saved as UTF-16.
for: {problem: problems}
when: problem.kind == 'byte-order-mark'
message: "sbatch refuses a script saved {'with' if 'mark' in problem.value else 'as'} {problem.value}"
help: save it as UTF-8 without a byte-order mark, or run gpulint --fix
fix: {safe: true, edits: {save-as: utf-8}}
examples:
  - {bad: "\uFEFF#!/bin/bash\n#SBATCH --time=10\n", fixed: "#!/bin/bash\n#SBATCH --time=10\n"}
  - good: "#!/bin/bash\n#SBATCH --time=10\n"
