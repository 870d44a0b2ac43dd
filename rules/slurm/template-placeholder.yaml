id: template-placeholder
severity: note
effect: broken
once: true
summary: The script has placeholders, so those values are not checked.
for: {problem: problems}
when: problem.kind == 'placeholder'
message: "`{problem.value}` looks like a placeholder, so its value is not checked"
help: check the script again once it is filled in
examples:
  - bad: "#!/bin/bash\n#SBATCH --mem={{ memory }}\n"
  - good: "#!/bin/bash\n#SBATCH --output=%x-%j.out\n"
