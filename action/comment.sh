#!/usr/bin/env bash
# Makes $MARKDOWN the pull request's one comment of this $NAME.
set -euo pipefail
issues=repos/$GITHUB_REPOSITORY/issues
marker="<!-- podplan: $(jq -rn --arg name "$NAME" '$name | @uri') -->"

# The token goes through a pipe, so that no list of processes shows it.
api() {
  curl --silent --show-error --fail --max-time 60 --header @<(echo "Authorization: Bearer $TOKEN") \
    --header "Accept: application/vnd.github+json" "$GITHUB_API_URL/$1" "${@:2}"
}

# Anyone can type the marker, so the comment must be a bot's or the token's own. A job's token is no user.
user=$(api user 2>/dev/null | jq -r .login) || user=
for ((page = 1; ; page++)); do
  comments=$(api "$issues/$PULL_REQUEST/comments?per_page=100&page=$page")
  id=$(jq --arg marker "$marker" --arg user "$user" \
    'first(.[] | select((.body // "" | startswith($marker)) and (.user.type != "User" or .user.login == $user)) | .id)' <<<"$comments")
  if [ -n "$id" ] || [ "$(jq length <<<"$comments")" -lt 100 ]; then break; fi
done

if [ -n "$id" ]; then
  target=("$issues/comments/$id" --request PATCH)
elif [ "$(grep -c '' "$MARKDOWN")" = 1 ] && grep -q '^### ✅' "$MARKDOWN"; then
  # A pull request that touches no Cluster needs no comment.
  exit 0
else
  target=("$issues/$PULL_REQUEST/comments")
fi
jq -Rs --arg marker "$marker" '{body: "\($marker)\n\(.)"}' "$MARKDOWN" |
  api "${target[@]}" --header "Content-Type: application/json" --data-binary @- >/dev/null
