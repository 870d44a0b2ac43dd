id: oci-create-undersized
severity: warning
effect: waste
summary: A GPU memory cluster is created smaller than its fabric.
details: A fabric that the script splits between compute clusters is fine.
for: {call: calls}
let: {ceiling: call.ceiling}
when: [call.group == 'compute-gpu-memory-cluster' and call.verb == 'create', not call.shares_fabric]
at: ceiling
help: use the fabric's available-host-count as the size, or set targetSize to the largest size ever wanted
cases:
  - when: [ceiling.is_constant, ceiling.constant < call.hosts_per_fabric]
    message: "the NVLink partition is sized for good for {ceiling} of a fabric's {call.hosts_per_fabric} hosts"
  - when: ceiling.default < call.hosts_per_fabric
    message: "by default the NVLink partition is sized for good for {ceiling.default} of a fabric's {call.hosts_per_fabric} hosts"
  - when: [not ceiling.other, 0 < ceiling.available + ceiling.total < 1 or ceiling.available == 1 and ceiling.constant < 0]
    message: the NVLink partition is sized for good for only some of the available hosts
examples:
  - bad: oci compute compute-gpu-memory-cluster create --gpu-memory-fabric-id "$FABRIC" --size 4
  - good: oci compute compute-gpu-memory-cluster create --gpu-memory-fabric-id "$FABRIC" --size 18
