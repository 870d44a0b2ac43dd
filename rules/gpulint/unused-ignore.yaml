id: unused-ignore
severity: warning
effect: policy
summary: An ignore comment silences nothing, or names no rule.
for: {ignore: ignores}
when: not ignore.is_used
cases:
  - when: not ignore.rule
    message: this comment names no rule, so it silences nothing
    help: "write # gpulint: ignore[RULE-ID] and the reason"
  - when: ignore.rule not in ignore.known_rules
    let: {meant: "nearest(ignore.rule, ignore.known_rules)"}
    message: "there is no rule `{ignore.rule}`, so this silences nothing"
    help: "{'write ' + meant if meant else 'gpulint rules lists the ids'}"
  - message: "{ignore.rule} finds nothing here to silence"
    help: remove it from the comment
examples:
  - bad: "#!/bin/bash\n#SBATCH --mem=64G  # gpulint: ignore[memory-without-unit]\n"
  - good: "#!/bin/bash\n#SBATCH --mem=64  # gpulint: ignore[memory-without-unit] it is tiny\n"
