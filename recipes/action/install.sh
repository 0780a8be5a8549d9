#!/usr/bin/env bash
# Installs the commands below RUNNER_TEMP, from PACKAGE or else from the action's own source.
set -Eeuo pipefail
# Exit code 1 would say that the change fails.
trap 'exit 2' ERR

if [ -z "$PACKAGE" ]; then
  sources=(package.json package-lock.json tsconfig.json buf.gen.yaml proto schemas scripts src)
  cd "$GITHUB_ACTION_PATH"
  digest=$(find "${sources[@]}" -type f | LC_ALL=C sort | xargs git hash-object | git hash-object --stdin)
  packed=$RUNNER_TEMP/crosscheck-cache/package
  if ! compgen -G "$packed/$digest/*.tgz" >/dev/null; then
    # In a copy, since the action may lie among the files that are checked.
    copy=$(mktemp -d "$RUNNER_TEMP/crosscheck-source.XXXXXX")
    cp -R "${sources[@]}" "$copy"
    cd "$copy"
    rm -rf "$packed"
    npm ci --ignore-scripts --include=dev --no-audit --no-fund
    npm run --silent pack:cli -- "$packed/$digest"
  fi
  PACKAGE=$(echo "$packed/$digest"/*.tgz)
fi

# npm would take a bare name for a package of the registry, and "a/b" for a repository.
case $PACKAGE in
  https://* | http://* | /* | [A-Za-z]:*) ;;
  *) PACKAGE=$PWD/$PACKAGE ;;
esac
npm install --prefix "$RUNNER_TEMP/crosscheck" --no-save --ignore-scripts --no-audit --no-fund "$PACKAGE"
echo "$RUNNER_TEMP/crosscheck/node_modules/.bin" >>"$GITHUB_PATH"
