name: Skillpin
description: Checks, verifies, installs or publishes Agent Skills, and puts skillpin on PATH.

inputs:
  command:
    description: check, verify, install or publish; or none, to only put skillpin on PATH
    default: check
  args:
    description: More arguments for the command, one on each line. No shell reads them.
    default: ""
  working-directory:
    description: The folder to run it in
    default: .
  registry:
    description: The address of the registry that the token belongs to
    default: ""
  token:
    description: A token for that registry, from a secret
    default: ""
  archives:
    description: >-
      A folder or an HTTPS address that has the archives and SHA256SUMS from `cargo xtask dist`.
      By default it is this action's own release.
    default: ""

runs:
  using: composite
  steps:
    - name: Install skillpin
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"
      env:
        INPUT_ARCHIVES: ${{ inputs.archives }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
    - name: Run skillpin
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/run.sh"
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_REGISTRY: ${{ inputs.registry }}
        INPUT_TOKEN: ${{ inputs.token }}
