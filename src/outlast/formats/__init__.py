"""Parsers and editors of text formats. They know no project and no harness."""
