"""The painter and the exporters, which need Qt."""
