"""Arguments and dispatch. Each command module has `configure(parser)` and `run(args)`."""
