# A MultiWOZ tracker from 85 labelled dialogues, 1% of the official train set. As many steps as multiwoz-85-logs.
data: [multiwoz21-899]
tasks: [dst]
fraction: 0.0945
max_steps: 400
