"""The layouts: each arranges a sentence's trees as shapes."""
