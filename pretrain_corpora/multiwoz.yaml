name: MultiWOZ
source: https://github.com/budzianowski/multiwoz
citation: >-
  Budzianowski et al. (2018). MultiWOZ - A Large-Scale Multi-Domain Wizard-of-Oz Dataset for
  Task-Oriented Dialogue Modelling. EMNLP.
licence: MIT
tasks: [nlu, dst, pol, nlg]
reader: multiwoz
weight: 1
