#!/usr/bin/env bash
# Fills dist/, which makes this folder a package. `./dev build` and `./dev test js` call it with a Cargo profile.
set -euo pipefail
cd "$(dirname "$0")"

profile=$1
cargo build --locked --package replicast-js --target wasm32-unknown-unknown --profile "$profile"
rm -rf dist
wasm-bindgen --target web --omit-default-module-path --out-dir dist --out-name core \
  "${CARGO_TARGET_DIR:-../../target}/wasm32-unknown-unknown/${profile/#dev/debug}/replicast_js.wasm"
[ "$profile" = dev ] || wasm-opt -Oz --one-caller-inline-max-function-size=0 --reorder-functions-by-name \
  dist/core_bg.wasm --output dist/core_bg.wasm

npx tsc
cp src/*.d.ts dist/types/
npx tsc --project examples
cp ../../LICENSE LICENSE
cp ../../docs/js.md README.md
