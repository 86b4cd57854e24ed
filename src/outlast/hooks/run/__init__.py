"""The program that a harness runs as a hook. It never imports the installer."""
