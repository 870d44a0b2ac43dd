id: oci-fabric-needs-tenancy
severity: error
effect: broken
summary: A fabric command is given a compartment's OCID rather than the tenancy's.
for: {call: calls, id: call.identifiers}
when: [call.group == 'compute-gpu-memory-fabric', id.option == '--compartment-id', id.type == 'compartment']
message: GPU memory fabrics live in the root compartment, so none is found in this one
help: give the tenancy's OCID, which starts with ocid1.tenancy.
examples:
  - bad: oci compute compute-gpu-memory-fabric list -c ocid1.compartment.oc1..aaaa
  - good: oci compute compute-gpu-memory-fabric list -c ocid1.tenancy.oc1..aaaa
  - undecided: oci compute compute-gpu-memory-fabric list -c "$COMPARTMENT_ID"
