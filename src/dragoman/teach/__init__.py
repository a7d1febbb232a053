"""From a pack's sentences and recordings to its models, and their scores."""
