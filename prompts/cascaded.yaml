# The paper's comparison: each task also reads what the earlier tasks wrote, so they run one after another.
name: cascaded
notation: bracketed
added_tokens: [
  <_PAD_>, <go_r>, <go_b>, <go_a>, <eos_u>, <eos_r>, <eos_b>, <eos_a>, <go_d>, <eos_d>,
  <sos_u>, <sos_r>, <sos_b>, <sos_a>, <sos_d>, <sos_db>, <eos_db>, <sos_context>, <eos_context>]
lowercase: true
history:
  tokens: 900
  user: "<sos_u> {} <eos_u>"
  system: "<sos_r> {} <eos_r>"
labels:
  facts: "<sos_db> {} <eos_db>"
  intent: "<sos_d> {} <eos_d>"
  state: "<sos_b> {} <eos_b>"
  acts: "<sos_a> {} <eos_a>"
tasks:
  nlu:
    input: "translate dialogue to user intent: <sos_context> {history} <eos_context>"
    start: <sos_d>
    end: <eos_d>
    limit: 64
  dst:
    input: "translate dialogue to belief state: <sos_context> {history} <eos_context> {intent}"
    start: <sos_b>
    end: <eos_b>
    limit: 120
  pol:
    input: "translate dialogue to dialogue action: <sos_context> {history} <eos_context> {state} {facts}"
    start: <sos_a>
    end: <eos_a>
    limit: 80
  nlg:
    input: "translate dialogue to system response: <sos_context> {history} <eos_context> {state} {facts} {acts}"
    start: <sos_r>
    end: <eos_r>
    limit: 120
