"""What one harness knows as it starts: its folders, settings and trust."""
