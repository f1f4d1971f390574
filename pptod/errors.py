"""The one error that is the user's to mend."""


class InputError(ValueError):
    """A bad file, flag or model path. The message names the file, the place and the mend."""
