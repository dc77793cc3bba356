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
          # Data is missing here, so only other changes to a stage's inputs count.
          stale=$(dvc status --json | python -c '
          import json, sys
          for stage, changes in json.load(sys.stdin).items():
              inputs = [change.get("changed deps", {}) for change in changes if isinstance(change, dict)]
              if "changed command" in changes or any(how != "deleted" for deps in inputs for how in deps.values()):
                  print(f"`{stage}`", end=" ")
          ')
          params=$(dvc params diff "$BASE" --md --no-path)
          metrics=$(dvc metrics diff "$BASE" --targets metrics/summary.json --md --no-path)
          cat > "$RUNNER_TEMP/comment.md" <<END
          ${stale:+**These metrics are out of date.** Run \`clintime repro\`: the inputs of ${stale}have changed.}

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
