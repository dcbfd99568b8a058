"""The version, as it stands in signatures and in the package's metadata."""

__version__ = "0.2.0"
