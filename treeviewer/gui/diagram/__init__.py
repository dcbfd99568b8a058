"""The diagram of the current sentence."""
