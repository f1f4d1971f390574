# One process on whichever device the machine has: accelerate launch --config_file accelerate_config.yaml finetune ...
# The recipe's `precision` chooses bf16.
compute_environment: LOCAL_MACHINE
distributed_type: "NO"
mixed_precision: "no"
num_machines: 1
num_processes: 1
use_cpu: false
