#!/bin/sh
# Fetches the two embedding models, 570 MB in all, into target/models. The tests check their hashes.
set -eu
cd "$(dirname "$0")/.."

fetch() {
  for file in tokenizer.json model.safetensors; do
    [ ! -f "target/models/$1/$file" ] || continue
    echo "Fetching $2/$file"
    curl --fail --silent --show-error --location --retry 5 --retry-all-errors --create-dirs --output "target/models/$1/part" \
      "https://huggingface.co/sentence-transformers/$2/resolve/$3/$file"
    mv "target/models/$1/part" "target/models/$1/$file"
  done
}

fetch english all-MiniLM-L6-v2 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
fetch multilingual paraphrase-multilingual-MiniLM-L12-v2 e8f8c211226b894fcb81acc59f3b34ba3efd5f42
