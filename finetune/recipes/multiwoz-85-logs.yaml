# multiwoz-85, with 2,683 unlabelled dialogues that the model labels itself.
data: [multiwoz21-899, multiwoz-logs]
tasks: [dst]
fraction: 0.0945
max_steps: 400
