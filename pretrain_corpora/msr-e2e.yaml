name: MSR-E2E
source: https://github.com/xiul-msr/e2e_dialog_challenge
citation: Li et al. 2018
licence: Microsoft Research License, non-commercial research only
weights_may_be_shared: false
tasks: [dst, pol, nlg]
reader: msr_e2e
weight: 1
