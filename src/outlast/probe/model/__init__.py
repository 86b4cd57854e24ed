"""The scripted model server that a probed harness talks to."""
