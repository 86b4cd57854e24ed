"""Reads Mistral Vibe's sessions."""
