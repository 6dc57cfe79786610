#!/bin/sh
# models.sh [media]: fetches the two embedding models, 570 MB in all, into target/models. With `media` it fetches the
# smallest model for speech and the one for pictures instead, which are 1.7 GB. The tests check their hashes.
set -eu
cd "$(dirname "$0")/.."

# fetch FOLDER NAME REVISION [FILE...]
fetch() {
  folder=target/models/$1 name=$2 revision=$3
  shift 3
  for file in tokenizer.json model.safetensors "$@"; do
    [ ! -f "$folder/$file" ] || continue
    echo "Fetching $name/$file"
    curl --fail --silent --show-error --location --retry 5 --retry-all-errors --create-dirs --output "$folder/part" \
      "https://huggingface.co/$name/resolve/$revision/$file"
    mv "$folder/part" "$folder/$file"
  done
}

if [ "${1:-}" = media ]; then
  fetch speech-tiny openai/whisper-tiny 169d4a4341b33bc18d8881c4b69c2e104e1cc0af config.json preprocessor_config.json
  fetch pictures google/siglip2-base-patch16-224 75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2 config.json
else
  fetch english sentence-transformers/all-MiniLM-L6-v2 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  fetch multilingual sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 e8f8c211226b894fcb81acc59f3b34ba3efd5f42
fi
