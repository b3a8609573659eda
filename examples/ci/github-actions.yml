# Copy this to .github/workflows/podplan.yml, and say in `uses` where podplan comes from.
name: podplan

# No `paths` filter: a required check that is skipped blocks the merge.
on:
  pull_request:
    types: [opened, reopened, synchronize, labeled, unlabeled]
  merge_group:

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: podplan-${{ github.ref }}
  cancel-in-progress: true

jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: OWNER/podplan@COMMIT
        with:
          render: kustomize build overlays/prod
          release: "1.0"
          # A reviewer accepts the warnings with this label. They stay in the comment.
          deny: ${{ github.event_name == 'pull_request' && !contains(github.event.pull_request.labels.*.name, 'podplan-accepted') && 'warnings' || '' }}
