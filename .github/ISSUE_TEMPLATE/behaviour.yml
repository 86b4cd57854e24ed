# The ids version, observed, date, condition, agrees and trials are the keys of community-reported evidence.
# Its source is the issue's own address. docs/contributing.md shows how to file one in a record.
name: A harness's behaviour
description: Tell us what a coding agent loaded, dropped or cut, above all where outlast said otherwise.
labels: [community-reported]
body:
  - type: markdown
    attributes:
      value: Your report may be quoted in the catalogue, with a link here. Leave out private text and the vendor's prompts.
  - type: input
    id: harness
    attributes:
      label: Harness
      placeholder: Claude Code
    validations:
      required: true
  - type: input
    id: version
    attributes:
      label: Its release
      description: What its `--version` prints.
      placeholder: 2.1.214
    validations:
      required: true
  - type: textarea
    id: observed
    attributes:
      label: What you saw
      description: One or two sentences, in your own words.
      placeholder: A CLAUDE.md in a subfolder was not sent again after /compact.
    validations:
      required: true
  - type: input
    id: date
    attributes:
      label: When
      placeholder: YYYY-MM-DD
    validations:
      required: true
  - type: input
    id: condition
    attributes:
      label: Only under this condition
      description: A setting, model, operating system or mode, if it seems to matter.
      placeholder: after resume
  - type: input
    id: trials
    attributes:
      label: How often
      placeholder: 3 of 4 runs
  - type: dropdown
    id: agrees
    attributes:
      label: Does outlast predict this?
      options: [I have not checked, It predicts this, It predicts something else]
    validations:
      required: true
  - type: input
    id: record
    attributes:
      label: The record, if you know it
      description: '`outlast why FILE` and the site name the records behind a verdict.'
      placeholder: claude-code/nested-memory
  - type: textarea
    id: steps
    attributes:
      label: How to see it again
      description: The files, their folders, and how you could tell what the model was sent.
