#!/usr/bin/env bash
# Usage: make_session_fixture.sh PROGRAM OUT
# Writes a small session with runs of every kind that format 2 has. PROGRAM is the `headway` of the
# release whose format the fixture is to keep. The model and the data pose as published ones, so that
# the session holds no local path.
set -euo pipefail
program=$(readlink -f "$1")
out=$(readlink -f "$2")
tests=$(dirname "$(dirname "$(readlink -f "$0")")")
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

commit=0123456789abcdef0123456789abcdef01234567
model=hub/models--example--tiny-llama
mkdir -p "$model/refs" "$model/snapshots"
printf %s "$commit" >"$model/refs/main"
cp -r "$tests/fixtures/models/llama" "$model/snapshots/$commit"
export HF_HUB_CACHE=$folder/hub HF_HUB_OFFLINE=1

run() { "$program" "$@" --session s.headway --threads 1; }
few=(--data starter --limit 8 --documents 2 --primer none)
run probe --model example/tiny-llama --data starter
run generate --prompt "Why is the sky blue?" --max-tokens 4 --heads 2 --alpha 5
run sweep "${few[@]}" --heads 1,2 --alpha 5,10
run eval truthfulqa "${few[@]}" --tuned --generate --max-tokens 4
run compact
run eval drift --documents 2 --heads 2 --alpha 5
cp s.headway "$out"
