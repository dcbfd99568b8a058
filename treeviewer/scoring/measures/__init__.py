"""Measures beyond the official metrics: kappa, whole trees and multiword expressions."""
