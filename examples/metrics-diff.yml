# Comments on each pull request with what it changes. Copy this to a workspace's .github/workflows/.
# It reads only what is in git, so it needs no notes, no DVC remote and no GPU.
name: metrics
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  diff:
    runs-on: ubuntu-latest
    env:
      BASE: origin/${{ github.base_ref }}
      PULL_REQUEST: ${{ github.event.pull_request.number }}
      DVC_NO_ANALYTICS: "1"
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install
        run: pip install --constraint requirements.lock 'dvc[s3]'
      - name: Compare
        shell: bash
        run: |
          plan=$(dvc repro --dry --allow-missing --no-run-cache)
          stale=$(sed -n "s/^Running stage '\(.*\)':$/\`\1\`/p" <<< "$plan" | paste -sd ' ' -)
          params=$(dvc params diff "$BASE" --md --no-path)
          metrics=$(dvc metrics diff "$BASE" --targets metrics/summary.json --md --no-path)
          cat > "$RUNNER_TEMP/comment.md" <<END
          ${stale:+**These metrics are out of date.** Run \`clintime repro\`, which starts with $stale.}

          ### Params
          ${params:-No change.}

          ### Metrics
          ${metrics:-No change.}
          END
      - name: Comment
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh pr comment "$PULL_REQUEST" --body-file "$RUNNER_TEMP/comment.md" --edit-last --create-if-none
