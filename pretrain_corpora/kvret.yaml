name: KVRET
source: https://nlp.stanford.edu/projects/kvret/kvret_dataset_public.zip
download: https://nlp.stanford.edu/projects/kvret/kvret_dataset_public.zip
citation: Eric et al. 2017
licence: not stated
weights_may_be_shared: false
tasks: [nlu, dst, nlg]
reader: kvret
weight: 1
