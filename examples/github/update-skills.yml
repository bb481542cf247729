# Once a week, opens a pull request that updates the pinned skills, with the preview as its text.
# Copy it into .github/workflows, and let Actions create pull requests in the repository's settings.
name: Update skills

on:
  schedule:
    - cron: "17 6 * * 1"
  workflow_dispatch:

permissions: {}

concurrency:
  group: update-skills

jobs:
  update:
    name: Update skills
    runs-on: ubuntu-latest
    permissions:
      contents: write # to push the branch
      pull-requests: write # to open the pull request
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false

      # Name Skillpin's repository and one of its commits here.
      - uses: OWNER/skillpin@0000000000000000000000000000000000000000
        with:
          command: none

      - name: Preview the updates, and apply exactly those
        id: update
        env:
          # Skills from git need neither.
          SKILLPIN_REGISTRY: ${{ vars.SKILLPIN_REGISTRY }}
          SKILLPIN_TOKEN: ${{ secrets.SKILLPIN_TOKEN }}
        run: |
          skillpin update --dry-run > "$RUNNER_TEMP/preview"
          id=$(sed -n '$s/^Preview \([0-9a-f]*\): .*/\1/p' "$RUNNER_TEMP/preview")
          if [ -n "$id" ]; then
            skillpin update --yes --expect "$id" > /dev/null
            echo "id=$id" >> "$GITHUB_OUTPUT"
          fi

      - name: Open the pull request
        if: steps.update.outputs.id
        env:
          GH_TOKEN: ${{ github.token }}
          ID: ${{ steps.update.outputs.id }}
        run: |
          # A preview that has had a pull request, even a closed one, gets no other.
          branch="skillpin/update-$ID"
          earlier=$(gh pr list --head "$branch" --state all --json number --jq length)
          if [ "$earlier" != 0 ]; then exit 0; fi

          git switch --create "$branch"
          git add --all
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit --message "Update the pinned skills"
          git -c credential.helper='!gh auth git-credential' push --force origin "$branch"

          # Indented lines are shown as plain text, whatever a skill holds. GitHub limits the length.
          awk '{ size += length($0) + 5 }
            size > 60000 { print "\nThe preview is cut short. Run `skillpin update --dry-run` for all of it."; exit }
            { print "    " $0 }' "$RUNNER_TEMP/preview" > "$RUNNER_TEMP/body"
          gh pr create --head "$branch" --base "$GITHUB_REF_NAME" \
            --title "Update the pinned skills" --body-file "$RUNNER_TEMP/body"
