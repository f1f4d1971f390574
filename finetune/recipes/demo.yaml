# What `pptod demo` runs on the bundled example.
max_minutes: 4.5
batch_size: 8
select_by: loss
dev_dialogues: 10
learning_rate: 0.012
