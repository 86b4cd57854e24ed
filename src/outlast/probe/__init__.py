"""Measures real harnesses: a scripted model server, a sandbox, and one small driver per harness."""
