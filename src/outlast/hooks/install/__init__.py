"""Installing, removing and inspecting hooks in each harness's settings."""
