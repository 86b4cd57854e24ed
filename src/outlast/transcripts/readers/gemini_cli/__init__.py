"""Gemini CLI's chat logs."""
