- id: outlast-check
  name: outlast check
  description: Fail when a coding agent's harness would cut or lose the repository's instructions.
  entry: outlast check --tracked
  language: python
  # Any file can matter: an imported page, a settings file, or the last file that a glob matched.
  always_run: true
  pass_filenames: false
