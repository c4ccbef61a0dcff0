# shellcheck shell=bash
# What `compare` and `mozangle` share: a scratch folder, and the source of the mozangle crate.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

need() {
    for tool in "$@"; do
        command -v "$tool" >/dev/null || { echo "\`$tool\` is not on the PATH" >&2; exit 1; }
    done
}

# Makes the package $scratch/client, which depends on mozangle, and prints the folder of mozangle's source.
fetch_mozangle() {
    need cargo jq
    cargo new --quiet --lib --vcs none "$scratch/client"
    echo 'mozangle = "=0.7.1"' >>"$scratch/client/Cargo.toml"
    cargo metadata --format-version 1 --manifest-path "$scratch/client/Cargo.toml" |
        jq -r '.packages[] | select(.name == "mozangle") | .manifest_path | rtrimstr("/Cargo.toml")'
}
