"""Working on a catalogue: new records, the lints, and what a change does to a project."""
