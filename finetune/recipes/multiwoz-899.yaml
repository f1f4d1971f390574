# MultiWOZ from 899 fully labelled dialogues, in 45 minutes.
data: [multiwoz21-899]
tasks: [dst, pol, nlg]
max_minutes: 45
# So few epochs do not overfit, and the time of selection goes to steps.
evaluations: 1
dev_dialogues: 30
