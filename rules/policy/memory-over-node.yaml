id: memory-over-node
severity: error
effect: rejected
summary: The job needs more memory on one node than any reachable node has.
for: {job: jobs, offer: job.offers}
when: offer.memory_needed > offer.memory_per_node
at: job.memory
message: "this job needs {offer.memory_needed} on one node{'' if job.memory_options else ' by default'}, but the nodes that it can get in {offer.partition} have {offer.memory_per_node}"
help: "ask for at most --mem {offer.memory_per_node}"
examples:
  - {site: bmrc, bad: "salloc -p gpu_rtx8000_48gb --gres gpu:4 --mem-per-gpu 200G"}
  - {site: bmrc, good: "salloc -p gpu_rtx8000_48gb --gres gpu:4 --mem 748G"}
