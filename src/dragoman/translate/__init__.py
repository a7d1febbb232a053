"""From a transcript to ranked candidate translations."""
