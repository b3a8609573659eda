#!/usr/bin/env bash
# Prints the path of the browser that tests drive.
candidates=(chromium chromium-browser google-chrome
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome')
[ -z "${CHROMIUM:-}" ] || candidates=("$CHROMIUM")

for candidate in "${candidates[@]}"; do
  command -v "$candidate" && exit
done
echo "podplan: found no ${CHROMIUM:-Chromium}; install Chromium or Chrome, or set CHROMIUM to its path." >&2
exit 1
