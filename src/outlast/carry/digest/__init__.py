"""What a session did and established, gathered in one pass."""
