id: nul-byte
severity: error
effect: rejected
summary: A job script holds a NUL byte.
for: {problem: problems}
when: problem.kind == 'nul-byte'
message: sbatch refuses a script with a NUL byte, and this line has one
help: retype the line, or keep binary data in a file of its own
examples:
  - bad: "#!/bin/bash\n#SBATCH --time=10\n./run\0\n"
  - good: "#!/bin/bash\n#SBATCH --time=10\n./run\n"
