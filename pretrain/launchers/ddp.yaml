# DDP: every process holds the whole model and optimiser.
# For one machine. --num_processes overrides the count: one for each GPU. Without GPUs it runs on CPUs.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
mixed_precision: "no"  # the recipe's `precision` decides
num_machines: 1
num_processes: 8
