"""One loop for pre-training and fine-tuning: `run.train(recipe)`. Importing the recipe alone loads no torch."""
