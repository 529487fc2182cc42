#!/usr/bin/env bash
# The steps of action.yml. Its inputs come in the environment, so none is ever read as shell.
set -euo pipefail

sources=$(cd "$(dirname "$0")/.." && pwd)
root=$RUNNER_TEMP/loreport

# Names these sources for the cache. An action is unpacked without its history.
key() {
    local sum
    sum=$(cd "$sources" && find Cargo.toml Cargo.lock crates -type f -print0 |
        LC_ALL=C sort -z | xargs -0 cat | git hash-object --stdin)
    echo "key=$sum" >>"$GITHUB_OUTPUT"
}

install() {
    if ! "$root/bin/loreport" --version 2>/dev/null; then
        local rust
        rust=$(sed -n 's/^rust-version = "\(.*\)".*/\1/p' "$sources/Cargo.toml")
        rustup toolchain install "$rust" --profile minimal --no-self-update
        cargo "+$rust" install --locked --path "$sources" --root "$root" --target-dir "$RUNNER_TEMP/loreport-build"
    fi
    echo "$root/bin" >>"$GITHUB_PATH"
}

report() {
    local path=${INPUT_PATH:-.} base=${INPUT_BASE:-} status=0 compared=0
    local summary=$RUNNER_TEMP/loreport-summary.md
    local check=(check --format github) diff=(diff --summary --format markdown)
    if [[ -n ${INPUT_FROM:-} ]]; then
        check+=("--from=$INPUT_FROM")
        diff+=("--from=$INPUT_FROM")
    fi
    if [[ -n ${INPUT_SKIP:-} ]]; then
        check+=("--skip=$INPUT_SKIP")
    fi
    if [[ -z $base ]]; then
        loreport "${check[@]}" -- "$path"
        return
    fi

    loreport "${check[@]}" "--since=$base...HEAD" -- "$path" || status=$?
    # A diff exits with 1 for data that differs, which is no failure here.
    loreport "${diff[@]}" -- "$base...HEAD" "$path" >"$summary" || compared=$?
    if [[ -s $summary ]]; then
        cat "$summary" >>"$GITHUB_STEP_SUMMARY"
        echo "summary=$summary" >>"$GITHUB_OUTPUT"
    fi
    if [[ $compared != 0 && -s $summary && ${INPUT_COMMENT:-} == true && -n ${PULL_REQUEST:-} ]]; then
        gh pr comment "$PULL_REQUEST" --body-file "$summary" ||
            echo "::notice::The token may not comment, so the summary is only on the page of this run"
    fi
    return $((compared > 1 ? compared : status))
}

case ${1:-} in
key) key ;;
install) install ;;
report) report ;;
*)
    echo "usage: $0 key|install|report" >&2
    exit 2
    ;;
esac
