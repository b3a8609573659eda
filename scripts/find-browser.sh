#!/usr/bin/env bash
# Prints the path of a browser that tests drive: find-browser.sh CHROMIUM|FIREFOX
variable=$1
if [ "$variable" = FIREFOX ]; then
  name=Firefox
  candidates=(firefox-esr firefox /Applications/Firefox.app/Contents/MacOS/firefox)
else
  name='Chromium or Chrome'
  candidates=(chromium chromium-browser google-chrome
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome')
fi
[ -z "${!variable:-}" ] || candidates=("${!variable}")

for candidate in "${candidates[@]}"; do
  command -v "$candidate" && exit
done
echo "podplan: found no ${!variable:-$name}; install $name, or set $variable to its path." >&2
exit 1
