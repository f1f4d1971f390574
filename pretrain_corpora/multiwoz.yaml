name: MultiWOZ
source: https://github.com/budzianowski/multiwoz
download: https://github.com/budzianowski/multiwoz/raw/HEAD/data/MultiWOZ_2.1.zip
citation: >-
  Budzianowski et al. (2018). MultiWOZ - A Large-Scale Multi-Domain Wizard-of-Oz Dataset for
  Task-Oriented Dialogue Modelling. EMNLP.
licence: MIT
weights_may_be_shared: true
tasks: [nlu, dst, pol, nlg]
reader: multiwoz
weight: 1
