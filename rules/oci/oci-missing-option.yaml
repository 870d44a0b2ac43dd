id: oci-missing-option
severity: error
effect: rejected
summary: A call lacks a required option.
details: gpulint cannot see your own ~/.oci/oci_cli_rc. Name the file with --cli-rc-file, or ignore this rule.
for: {problem: problems}
when: problem.kind == 'oci-missing-option'
message: "the CLI refuses this call without {problem.option}"
help: "add {problem.option}"
examples:
  - bad: oci compute compute-cluster create -c "$COMPARTMENT"
  - good: oci compute compute-cluster create -c "$COMPARTMENT" "$@"
