id: p100-constraint-missing
severity: warning
needs-site: true
effect: policy
enabled: false
summary: A job with a modern ML framework has no GPU model constraint, wherever it runs.
details: This is BMRC's advice to the letter. It is off because the partition usually settles the model.
superseded-by: [p100-not-excluded]
for: {work: workloads}
let: {job: work.job}
when:
  - site.modern_constraint
  - job.wants_gpus and job.options['constraint'] is None and not job.gpu_types
  - any(framework.is_modern for framework in work.frameworks)
at: job.gpus
message: "{site} advises a model constraint on every job with a modern ML framework"
help: 'add {option_name(job, "constraint")} "{site.modern_constraint}"'
fix:
  when: all(any(feature in gpu.name for feature in site.modern_features) for gpu in job.reachable_gpus)
  edits: {set: job, option: constraint, with: "{site.modern_constraint}"}
examples:
  - site: bmrc
    bad: "srun -p gpu_a100_80gb --gres gpu:1 torchrun fit.py"
    fixed: 'srun --constraint="v100|rtx6000|rtx8000|a100" -p gpu_a100_80gb --gres gpu:1 torchrun fit.py'
  - {site: bmrc, good: "srun -p gpu_a100_80gb --gres gpu:1 -C a100 torchrun fit.py"}
