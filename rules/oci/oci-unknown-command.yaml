id: oci-unknown-command
severity: error
effect: rejected
summary: The CLI has no such group or verb.
for: {problem: problems}
when: problem.kind == 'oci-unknown-command'
message: "`oci {problem.detail}` has no command `{problem.value}` in oci-cli {problem.version}"
help: "{'write ' + problem.suggestion if problem.suggestion else 'oci ' + problem.detail + ' --help lists them'}"
examples:
  - bad: oci compute gpu-memory-cluster list -c "$COMPARTMENT"
  - good: oci compute compute-gpu-memory-cluster list -c "$COMPARTMENT"
