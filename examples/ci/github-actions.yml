# Copy this to .github/workflows/podplan.yml, and plan-changes.sh to ci/. Set the repository variables
# PODPLAN_GIT_URL and PODPLAN_COMMIT to where podplan comes from.
name: podplan

on:
  pull_request:
    paths: ["clusters/**", "requests/**"]

permissions:
  contents: read
  pull-requests: write

jobs:
  plan:
    runs-on: ubuntu-latest
    env:
      BASE: origin/${{ github.base_ref }}
      POLICY: --deny deletes-leader,loses-quorum,may-never-finish,unknown-offline-instance
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0

      - uses: actions/cache@v4
        id: cache
        with:
          path: ~/.cargo/bin/podplan
          key: podplan-${{ runner.os }}-${{ vars.PODPLAN_COMMIT }}

      - name: Install podplan
        if: steps.cache.outputs.cache-hit != 'true'
        env:
          URL: ${{ vars.PODPLAN_GIT_URL }}
          COMMIT: ${{ vars.PODPLAN_COMMIT }}
        run: cargo install --locked --git "$URL" --rev "$COMMIT" podplan

      # A fork's token cannot comment; its plan is still in the job summary.
      - name: Comment
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
        run: |
          ci/plan-changes.sh "$BASE" $POLICY -o markdown > plan.md || true
          cat plan.md >> "$GITHUB_STEP_SUMMARY"
          if [ -s plan.md ]; then
            gh pr comment "$PULL_REQUEST" --edit-last --create-if-none --body-file plan.md || true
          fi

      - name: Annotate, and fail on a refusal or a denied hazard
        run: ci/plan-changes.sh "$BASE" $POLICY -o github
