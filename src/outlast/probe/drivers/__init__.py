"""What is particular to each harness: how to start it, type into it and make it compact."""
