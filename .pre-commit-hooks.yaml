- id: skillpin-check
  name: skillpin check
  description: Checks every Agent Skill in the repository.
  entry: skillpin check --quiet
  language: system
  # A skill is a whole folder, and deleting a file can break it too.
  pass_filenames: false
  always_run: true

- id: skillpin-verify
  name: skillpin verify
  description: Checks that the installed skills are exactly what skills-lock.json pins.
  entry: skillpin verify
  language: system
  pass_filenames: false
  always_run: true
