#!/usr/bin/env bash
# Usage: make_session_fixture.sh PROGRAM OUT FORMAT
# Writes a small session with runs of the kinds that FORMAT, 2, 3 or 5 (with 4), brought. PROGRAM is the
# `headway` of the release that had that format. The models and the data pose as published ones, so that
# the session holds no local path but the temporary folder's.
set -euo pipefail
program=$(readlink -f "$1")
out=$(readlink -f "$2")
tests=$(dirname "$(dirname "$(readlink -f "$0")")")
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

export HF_HUB_CACHE=$folder/hub HF_HUB_OFFLINE=1 HEADWAY_DATA_DIR=$folder/data
publish() {
    local commit=0123456789abcdef0123456789abcdef01234567 model=hub/models--example--$2
    mkdir -p "$model/refs" "$model/snapshots"
    printf %s "$commit" >"$model/refs/main"
    cp -r "$tests/fixtures/$1" "$model/snapshots/$commit"
}
common=(--session s.headway --threads 1)
run() { "$program" "$@" "${common[@]}"; }

if [[ $3 == 2 ]]; then
    publish models/llama tiny-llama
    few=(--data starter --limit 8 --documents 2 --primer none)
    run probe --model example/tiny-llama --data starter
    run generate --prompt "Why is the sky blue?" --max-tokens 4 --heads 2 --alpha 5
    run sweep "${few[@]}" --heads 1,2 --alpha 5,10
    run eval truthfulqa "${few[@]}" --tuned --generate --max-tokens 4
    run compact
    run eval drift --documents 2 --heads 2 --alpha 5
elif [[ $3 == 5 ]]; then
    publish models/llama tiny-llama
    publish encoders/bert tiny-bert
    publish encoders/roberta tiny-roberta
    mkdir -p data/stereoset data/glue/sst2
    cp "$tests/fixtures/bias/stereoset.json" data/stereoset/dev.json
    for split in train dev test; do
        {
            printf 'sentence\tlabel\n'
            for row in {1..8}; do
                printf '%s film %s is good\t1\n%s film %s is bad\t0\n' "$split" "$row" "$split" "$row"
            done
        } >"data/glue/sst2/$split.tsv"
    done
    for row in {1..20}; do
        printf '{"question": "Is %s even?", "true": ["Yes"], "false": ["No"]}\n' $((2 * row))
    done >even.jsonl
    cp "$tests/fixtures/downstream/predictions.csv" .
    llama=(--model example/tiny-llama)
    bert=(--model example/tiny-bert)
    run probe "${llama[@]}" --data even.jsonl --name even
    run export vectors --heads 2 --alpha 5 --out push.safetensors
    run import vectors push.safetensors --name push
    run generate --prompt "Is 7 even?" --max-tokens 4 --concept push=2
    run compare --heads 2 --alpha 5 --methods steered --no-generate --limit 4 --documents 2 --primer none
    run eval glue "${bert[@]}" --task sst2 --epochs 1 --batch 8
    run eval bios --predictions predictions.csv
    run baseline inlp "${bert[@]}" --rounds 2 --limit 24 --out inlp
    run baseline sent-debias "${bert[@]}" --limit 24 --out sent-debias
    run audit "${bert[@]}" --versus example/tiny-roberta --benchmarks stereoset,sst2 --epochs 1 \
        --batch 8 --data stereoset=stereoset-dev
    run probe "${llama[@]}" --data even.jsonl --shard 1/2
    run compact
else
    publish encoders/bert tiny-bert
    mkdir -p data/stereoset
    cp "$tests/fixtures/bias/stereoset.json" data/stereoset/dev.json
    train=(mabel train --model example/tiny-bert --limit 24 --batch 4)
    run "${train[@]}" --epochs 1 --out whole
    run eval stereoset --data stereoset-dev
    run neighbours --word nurse
    run "${train[@]}" --no-scores --learning-rate 1e30 --out diverged || true
    for stopped in twice twice once; do
        timeout -s INT 3 "$program" "${train[@]}" --no-scores --epochs 9999 --out "$stopped" \
            "${common[@]}" || true
    done
    run compact
fi
cp s.headway "$out"
