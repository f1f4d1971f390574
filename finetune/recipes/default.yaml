# Under every other fine-tuning recipe. `pptod finetune --help` lists the keys.
select_by: score
