"""One reader for each harness's transcript format."""
