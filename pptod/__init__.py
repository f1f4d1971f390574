"""Task-oriented dialogue with one T5. `import pptod.pipeline` registers the Hugging Face task."""

__version__ = "0.1.0"
