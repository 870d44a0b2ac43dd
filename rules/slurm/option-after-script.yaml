id: option-after-script
severity: warning
effect: broken
summary: An sbatch option stands after the script's name, where it goes to the script.
for: {problem: problems}
when: problem.kind == 'after-script'
message: "sbatch passes {problem.option} to the script, and the job does not get it"
help: "put it first: sbatch {problem.option} ... {problem.value}"
examples:
  - bad: sbatch train.sh --gres=gpu:1
  - good: sbatch train.sh --epochs 3
