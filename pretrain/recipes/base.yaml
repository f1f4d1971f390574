# t5-base on GPUs, with the paper's batch size and epochs. A starting point: these settings have not been run or tuned.
data: [sgd, taskmaster, clinc150, snips]
backbone: google-t5/t5-base
epochs: 10
batch_size: 128
learning_rate: 0.003
dropout: 0.1
evaluations: 10
save_minutes: 15
