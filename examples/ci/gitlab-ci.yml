# Include this in .gitlab-ci.yml. For the comment, set PODPLAN_TOKEN to a masked access token with the scope `api`.
podplan:
  # It needs podplan, bash, git, curl, jq and your renderer.
  image: $PODPLAN_IMAGE
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    PODPLAN_RENDER: kustomize build overlays/prod
    PODPLAN_FLAGS: --release 1.0
  script:
    - |
      # A reviewer accepts the warnings with this label, and a new pipeline.
      policy=--deny=warnings
      case ",${CI_MERGE_REQUEST_LABELS:-}," in *,podplan-accepted,*) policy= ;; esac
      read -ra flags <<<"$PODPLAN_FLAGS $policy"
      markdown=$(mktemp)
      status=0
      env -u PODPLAN_TOKEN podplan diff --base "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}" \
        ${PODPLAN_RENDER:+"--render=$PODPLAN_RENDER"} --comment "$markdown" "${flags[@]}" || status=$?
      [ -s "$markdown" ] || echo "### ❌ podplan could not run. The job's log says why." >"$markdown"
    - |
      marker="<!-- podplan: $CI_JOB_NAME_SLUG -->"
      notes=projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes
      api() { curl -sSf --max-time 60 --header @<(echo "PRIVATE-TOKEN: ${PODPLAN_TOKEN:-}") "$CI_API_V4_URL/$1" "${@:2}"; }
      comment() {
        user=$(api user) || return
        for ((page = 1; ; page++)); do
          found=$(api "$notes?per_page=100&page=$page") || return
          id=$(jq --arg marker "$marker" --argjson user "$user" \
            'first(.[] | select(.author.id == $user.id and (.body | startswith($marker))) | .id)' <<<"$found")
          if [ -n "$id" ] || [ "$(jq length <<<"$found")" -lt 100 ]; then break; fi
        done
        if [ -z "$id" ] && [ "$(grep -c '' "$markdown")" = 1 ] && grep -q '^### ✅' "$markdown"; then return; fi
        jq -Rs --arg marker "$marker" '{body: "\($marker)\n\(.)"}' "$markdown" |
          api "$notes${id:+/$id}" ${id:+-XPUT} --header "Content-Type: application/json" --data-binary @- >/dev/null
      }
      comment || echo "The comment could not be written. The plan is above."
    - exit "$status"
