"""The state file: reading it, adding to it and noticing when it is out of date."""
