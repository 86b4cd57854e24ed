"""Codex CLI's rollouts."""

from outlast.transcripts.readers.codex_cli.reader import Reader

__all__ = ["Reader"]
