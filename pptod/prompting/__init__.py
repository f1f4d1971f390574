"""Turns a dialogue into token ids and back, in the same way for training and inference."""

from pptod.prompting.context import Amount, Context, Facts
from pptod.prompting.prompt_set import PromptSet, load_prompt_set
from pptod.prompting.prompter import Prompt, Prompter
from pptod.prompting.text import plain

__all__ = ["Amount", "Context", "Facts", "Prompt", "PromptSet", "Prompter", "load_prompt_set", "plain"]
