"""The errors that spacy-mwe raises. Each message names the cause and the fix."""


class MWEError(ValueError):
    """The base of every error below."""


class PipelineError(MWEError):
    """A component lacks something that the pipeline or its settings should provide."""


class WeightsError(MWEError):
    """Weights are missing, damaged, untrained or made for something else."""


class InputError(MWEError):
    """A text, phrase, lexicon or data file cannot be used as it is."""
