"""What a harness runs (`entry`), and installing it (`install`, `status`)."""
