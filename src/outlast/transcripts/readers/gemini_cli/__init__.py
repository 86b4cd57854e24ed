"""Gemini CLI's chat logs."""

from outlast.transcripts.readers.gemini_cli.reader import Reader

__all__ = ["Reader"]
