channels: [conda-forge]
dependencies:
  - rust=1.96
  - rust-std-wasm32-unknown-unknown=1.96
  - rust-src=1.96
  - trunk=0.21.14
  - binaryen=121
  - nodejs=24
  - actionlint=1.7
