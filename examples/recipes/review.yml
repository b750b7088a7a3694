# Reviews a pull request when a maintainer gives it the label "review". Copy this file to .github/workflows/, and set:
#   the secret ANTHROPIC_API_KEY
#   the variables AXE_REPOSITORY (owner/name of a copy of axe that you trust) and AXE_COMMIT (a full hash in it)
name: Review

# This event has the secrets even when the pull request comes from a fork. So never check out or run its code here.
on:
  pull_request_target:
    types: [labeled]

permissions:
  contents: read
  pull-requests: read

jobs:
  review:
    # Strangers cannot set labels, so they cannot run up the bill.
    if: github.event.label.name == 'review'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    defaults:
      run:
        shell: bash
    steps:
      - name: Check the settings
        env:
          AXE_REPOSITORY: ${{ vars.AXE_REPOSITORY }}
          AXE_COMMIT: ${{ vars.AXE_COMMIT }}
        run: ': "${AXE_REPOSITORY:?set this repository variable}" "${AXE_COMMIT:?set this repository variable}"'

      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.AXE_REPOSITORY }}
          ref: ${{ vars.AXE_COMMIT }}
          persist-credentials: false

      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false

      - name: Build axe
        run: npm run build

      - name: Fetch the diff
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          gh pr diff "$NUMBER" --repo "$GITHUB_REPOSITORY" >"$RUNNER_TEMP/pr.diff"
          # A budget is checked after each request, so the size of the first one needs a limit of its own.
          if [ "$(wc -c <"$RUNNER_TEMP/pr.diff")" -gt 200000 ]; then
            echo "The diff is over 200 kB, which is too large to review." >&2
            exit 1
          fi

      - name: Review it
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        # The diff can steer the answer, so that stays out of the log, where a line can be a workflow command.
        # Indented, it shows in the summary as plain text, with no links or images.
        run: |
          node dist/bundle/cli.cjs run examples/code-reviewer/code-reviewer.toml \
            --no-local --strict --max-tokens 100000 <"$RUNNER_TEMP/pr.diff" |
            tr -d '\r' | sed 's/^/    /' >>"$GITHUB_STEP_SUMMARY"
