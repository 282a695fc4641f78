#!/usr/bin/env bash
# Packs the two programs in a folder with the manual: scripts/pack-windows.sh FOLDER OUT.zip
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
folder=$staging/zero-k-agent
mkdir "$folder"
cp -r "$1"/{game-manager,zk-agent}.exe "$root"/{README.md,CHANGELOG.md,LICENSE,docs} "$folder"
cp "$root/app/.env.example" "$folder/env.example"
x86_64-w64-mingw32-strip "$folder"/*.exe
python3 -m zipfile --create "$2" "$folder"
