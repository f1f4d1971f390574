# Under every other pre-training recipe. `pptod pretrain --help` lists the keys.
epochs: 1
select_by: loss
dev_dialogues: 200
