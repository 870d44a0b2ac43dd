#!/bin/bash
cluster=$(oci compute compute-gpu-memory-cluster create --availability-domain "$DOMAIN" -c "$COMPARTMENT" \
    --compute-cluster-id "$COMPUTE_CLUSTER" --instance-configuration-id "$CONFIGURATION" \
    --gpu-memory-fabric-id "$FABRIC" --size 4 --query data.id --raw-output)
oci compute compute-gpu-memory-cluster update --compute-gpu-memory-cluster-id "$cluster" --size 18
