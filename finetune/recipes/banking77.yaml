# Intents from a table of some ten thousand texts, in 30 minutes.
tasks: [nlu]
max_minutes: 30
batch_size: 32
learning_rate: 0.005
# Some eight passes: enough to learn the texts by heart, too few to recover from heavy noise.
dropout: 0.05
intent_dropout: 0.05
# The rate falls to nothing, so the last step is kept. Dev only calibrates, and a few hundred texts do for that.
evaluations: 1
dev_share: 0.04
