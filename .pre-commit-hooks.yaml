# For https://pre-commit.com. Both hooks run the charsift that is on the PATH.
- id: charsift-check
  name: charsift check
  description: Find encoding faults in pages, style sheets, scripts and feeds
  entry: charsift check
  language: system
  types: [text]
  require_serial: true  # It uses all cores by itself.
- id: charsift-fix
  name: charsift check --fix
  description: The same, after making the safe fixes
  entry: charsift check --fix
  language: system
  types: [text]
  require_serial: true
