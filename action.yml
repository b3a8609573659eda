name: podplan
description: Plans what a pull request does to KubeBlocks Clusters, keeps one comment up to date, and fails on a hazard.
branding: {icon: database, color: blue}

inputs:
  paths:
    description: The files and folders to compare, one on each line. By default, the whole repository.
  render:
    description: A bash command that prints the manifests, such as `helm template shop chart`. It runs on both sides.
  deny:
    description: The codes that fail the check, separated by commas; `warnings` stands for all. A refusal always fails it.
    default: warnings
  allow:
    description: The codes to leave out, separated by commas.
  release:
    description: The release of KubeBlocks, such as `1.0`.
  flags:
    description: More flags for `podplan diff`, separated by white space, such as `--live -n prod`.
  base:
    description: The branch or commit to compare with. The old side is where it meets the checkout.
    default: ${{ github.event.pull_request.base.ref || github.event.merge_group.base_sha || github.event.before }}
  name:
    description: Tells the comments of several checks apart, such as one for each environment.
    default: podplan
  comment:
    description: Whether to comment on the pull request. The plan is in the job's summary either way.
    default: "true"
  archive:
    description: The URL of an archive from `make dist` for the runner's system. Without it, podplan is taken from PATH or compiled.
  sha256:
    description: The sum that the archive must have, from `SHA256SUMS`.
  token:
    description: A token that may write comments.
    default: ${{ github.token }}

outputs:
  status:
    description: The exit status of `podplan diff`.
    value: ${{ steps.plan.outputs.status }}
  markdown:
    description: The path of the comment's text.
    value: ${{ steps.plan.outputs.markdown }}

runs:
  using: composite
  steps:
    - name: Download podplan
      if: inputs.archive
      shell: bash
      env:
        INPUT_ARCHIVE: ${{ inputs.archive }}
        INPUT_SHA256: ${{ inputs.sha256 }}
      run: '"$GITHUB_ACTION_PATH/action/install.sh" download'

    - name: Look for podplan
      id: find
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/install.sh" find'

    - if: steps.find.outputs.key
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/podplan
        key: ${{ steps.find.outputs.key }}

    - name: Install podplan
      if: steps.find.outputs.key
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/install.sh" build'

    - name: Plan
      id: plan
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_RENDER: ${{ inputs.render }}
        INPUT_DENY: ${{ inputs.deny }}
        INPUT_ALLOW: ${{ inputs.allow }}
        INPUT_RELEASE: ${{ inputs.release }}
        INPUT_FLAGS: ${{ inputs.flags }}
        INPUT_BASE: ${{ inputs.base }}
      run: '"$GITHUB_ACTION_PATH/action/plan.sh"'

    # A step of its own, so that the pull request's renderer does not see the token.
    - name: Comment
      if: inputs.comment == 'true' && github.event.pull_request.number
      shell: bash
      env:
        NAME: ${{ inputs.name }}
        TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        MARKDOWN: ${{ steps.plan.outputs.markdown }}
      run: |
        "$GITHUB_ACTION_PATH/action/comment.sh" ||
          echo "::warning title=podplan::The comment could not be written, as from a fork. The plan is in the job's summary."

    - name: Fail on a refusal or a denied hazard
      shell: bash
      env:
        STATUS: ${{ steps.plan.outputs.status }}
      run: exit "$STATUS"
