#!/usr/bin/env bash
# Runs once, when Gradescope builds the image: installs the toolchains that the exercise needs.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

missing=()
while read -r package; do
    dpkg-query --show --showformat '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
done <packages

if ((${#missing[@]})); then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "${missing[@]}"
fi

# Ubuntu's own Node.js is too old. If this fails, only JavaScript goes ungraded.
if grep -qx nodejs packages && ! node -e 'process.exit(+(parseInt(process.versions.node) < 18))'; then
    curl --fail --silent --show-error https://nodejs.org/dist/v22.12.0/node-v22.12.0-linux-x64.tar.gz |
        tar --extract --gzip --strip-components 1 --directory /usr/local ||
        echo 'Node.js 22 could not be installed.' >&2
fi
