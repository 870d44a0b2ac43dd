id: shell-syntax
severity: error
effect: broken
summary: Bash cannot parse the script.
details: Scripts for other interpreters, and templates, are left alone. For other shell mistakes, use ShellCheck.
for: {problem: problems}
when: problem.kind == 'shell-syntax'
message: "bash will stop here with a syntax error: {problem.detail}"
help: mend it, then confirm with bash -n
examples:
  - bad: "#!/bin/bash\n#SBATCH --time=10\necho \"done\n"
  - good: "#!/usr/bin/env python3\n#SBATCH --time=10\nprint('(')\n"
