"""A folder for a USB stick, from which Dragoman and its languages are installed with no network."""
