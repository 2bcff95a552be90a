"""Fits Fusion's weights. Run `python -m strokecut.train --help`."""
