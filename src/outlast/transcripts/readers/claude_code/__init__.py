"""Claude Code's transcripts."""

from outlast.transcripts.readers.claude_code.reader import Reader

__all__ = ["Reader"]
