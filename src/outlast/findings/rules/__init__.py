"""The rules that produce findings, one module for each family."""
