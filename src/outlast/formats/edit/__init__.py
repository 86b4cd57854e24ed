"""Edits of JSON, YAML and TOML settings that keep the rest of the text. Call `outlast.formats.edit.settings`."""
