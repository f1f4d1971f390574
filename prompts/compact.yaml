# The previous state and the last exchange in, the state's change out. All four tasks read one input, so a turn
# needs one encoder pass; the task prefix and the database's answer start the decoder. No token is added.
name: compact
notation: delimited
lowercase: true
describe_slots: false
history:
  utterances: 2
  tokens: 512
  user: "user: {}"
  system: "system: {}"
labels:
  slots: "slots: {}"
  previous: "state: {}"
  offer: "offer: {}"
tasks:
  nlu:
    input: &input "{slots} {previous} {offer} {history}</s>"
    start: "<pad>translate dialogue to user intent:"
    end: "</s>"
    limit: 64
  dst:
    input: *input
    start: "<pad>translate dialogue to belief state:"
    end: "</s>"
    limit: 120
  pol:
    input: *input
    start: "<pad>translate dialogue to dialogue action: {facts} |"
    end: "</s>"
    limit: 80
  nlg:
    input: *input
    start: "<pad>translate dialogue to system response: {facts} |"
    end: "</s>"
    limit: 120
