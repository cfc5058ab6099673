"""Measures Sandglass beside its peers. scripts/bench installs them, and then runs this."""
