"""What a conversation established, and whether a later context still holds it."""
