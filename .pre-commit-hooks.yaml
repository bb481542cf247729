# These two run the skillpin that is on PATH.
- &check
  id: skillpin-check
  name: skillpin check
  description: Checks every Agent Skill in the repository.
  entry: skillpin check --quiet
  language: system
  # A skill is a whole folder, and deleting a file can break it too.
  pass_filenames: false
  always_run: true

- &verify
  id: skillpin-verify
  name: skillpin verify
  description: Checks that the installed skills are exactly what skills-lock.json pins.
  entry: skillpin verify
  language: system
  pass_filenames: false
  always_run: true

# These two install it themselves.
- <<: *check
  id: skillpin-check-wheel
  language: python
  additional_dependencies: &wheel [skillpin==0.1.0]

- <<: *verify
  id: skillpin-verify-wheel
  language: python
  additional_dependencies: *wheel
