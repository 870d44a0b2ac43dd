id: oci-bad-output-path
severity: warning
effect: broken
summary: A `--query` or jq path matches nothing in the command's output.
for: {problem: problems}
when: problem.kind == 'oci-no-match'
message: "this {problem.option} path gives nothing: {problem.detail}"
help: "{'write ' + problem.suggestion if problem.suggestion else 'run the command without the path to see its keys'}"
examples:
  - bad: oci compute compute-gpu-memory-fabric list -c "$TENANCY" --query 'data[0].id'
  - bad: oci compute compute-gpu-memory-fabric list -c "$TENANCY" | jq '.data.items[0].availableHostCount'
  - good: oci compute compute-gpu-memory-fabric list -c "$TENANCY" --query 'data.items[0].id'
