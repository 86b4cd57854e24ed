"""OpenCode's sessions."""

from outlast.transcripts.readers.opencode.reader import Reader

__all__ = ["Reader"]
