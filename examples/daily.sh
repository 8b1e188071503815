#!/usr/bin/env bash
# A day's work, from Defender XDR's export to a published site: learn from the reviews so far,
# triage what has changed, publish, and verify. It needs bash, curl and jq.
#
# 1. Make a PRIVATE folder with allowed_signers: the line from "exhibit key --name sealer", and
#    each reviewer's from "exhibit key --name NAME --reviewer".
# 2. Put any exports that analysts have graded in graded/. Without them, nothing is closed until
#    enough cases have been approved.
# 3. Run this there each day, with a token for SecurityIncident.Read.All in GRAPH_TOKEN, and
#    serve public/. If it stops, run it again: the next day also makes up for a failed one.
# 4. Review the cases in today.jsonl that have "gate":"review" or "spotCheck":true.
#
# exports/ keeps the originals for replays, and "exhibit erase" does not reach them. Training,
# measuring, publishing and verifying read the whole site, so they take longer as it grows.
set -euo pipefail
: "${GRAPH_TOKEN:?is not set}" "${GRAPH_URL:=https://graph.microsoft.com/v1.0}"
umask 077

# Windows overlap by an hour, so that a late change is not missed. What comes twice changes nothing.
since=$(cat since.txt 2>/dev/null || jq -nr 'now - 30 * 86400 | todate')
next_since=$(jq -nr 'now - 3600 | todate')

# The pages become one file. The gate closes nothing from a page that says there is another.
mkdir -p exports
pages=$(mktemp -d)
trap 'rm -r "$pages"' EXIT
url="$GRAPH_URL/security/incidents?\$expand=alerts&\$filter=lastUpdateDateTime%20ge%20$since"
for ((page = 100000; ; page++)); do
  # The token goes in by a pipe, where no list of processes shows it.
  printf 'Authorization: Bearer %s\n' "$GRAPH_TOKEN" |
    curl --silent --show-error --fail --retry 5 --globoff --header @- --output "$pages/$page.json" "$url"
  url=$(jq -r '."@odata.nextLink" // ""' "$pages/$page.json")
  case $url in
    "") break ;;
    "$GRAPH_URL"/*) ;;
    *) echo "The next page is not under $GRAPH_URL, so the token is not sent there." >&2 && exit 1 ;;
  esac
done
jq --slurp --compact-output '{value: [.[].value[]]}' "$pages"/*.json >"$pages/all"
export=exports/$(date -u +%Y%m%dT%H%M%SZ).json
mv "$pages/all" "$export"

# Learn from the site, and from any exports in graded/ that analysts graded before it began.
teachers=()
for folder in site graded; do
  if [[ -d $folder ]]; then teachers+=("$folder"); fi
done
learnt=()
if ((${#teachers[@]} > 0)); then
  if exhibit train "${teachers[@]}" --trust allowed_signers -o team.history; then
    learnt=(--history team.history)
    if exhibit eval "${teachers[@]}" --trust allowed_signers -o rate.json >/dev/null; then
      learnt+=(--error-rate rate.json)
    fi
  elif [[ -e team.history ]]; then
    # Yesterday's may hold what has since been rejected or erased.
    echo "Yesterday's history is not used again. Mend the cause above; if no grade is left, approve a case. Then run this again." >&2
    exit 1
  else
    echo "There is no history yet, so every case goes to review."
  fi
fi

# today.jsonl has a line for each case. Those with "gate":"review" or "spotCheck":true need a human.
exhibit run "$export" -o site ${learnt[@]+"${learnt[@]}"} --json >today.jsonl

if [[ -d site ]]; then
  exhibit publish site -o public >/dev/null
  chmod -R a+rX public
  held=()
  if [[ -e head.txt ]]; then held=(--since head.txt); fi
  exhibit verify public --trust allowed_signers --allow-withheld ${held[@]+"${held[@]}"} --save-head head.txt
fi
echo "$next_since" >since.txt
