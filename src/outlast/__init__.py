"""Predict, audit and restore the instructions that coding agents lose."""
