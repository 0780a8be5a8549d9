# Checks merge requests, merged results, trains and the default branch. docs/ci.md lists the variables.
crosscheck:
  image: node:22
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: recursive
  cache:
    # Each merge request has its own. The names of two branches can have the same slug.
    key: crosscheck-$CI_MERGE_REQUEST_IID-$CI_COMMIT_REF_SLUG
    paths: [.crosscheck-cache]
    when: always
  artifacts:
    when: always
    expose_as: Crosscheck report
    paths: [crosscheck-report.md]
    reports:
      junit: crosscheck-report.xml
  script:
    - |
      # Exit code 1 would say that the change fails.
      could_not_run() {
        echo "crosscheck: $1" >&2
        exit 2
      }
      rm -f crosscheck-report.md crosscheck-report.xml
      printf '## Crosscheck: could not run\n\nThe log of this job says why.\n' >crosscheck-report.md

      # GitLab caches only what is in the checkout, where a branch could commit forged downloads.
      [ -z "$(git ls-files .crosscheck-cache)" ] || could_not_run "remove .crosscheck-cache from the repository."
      export CROSSCHECK_CACHE_DIR="$PWD/.crosscheck-cache"
      mkdir -p "$CROSSCHECK_CACHE_DIR"
      echo '*' >"$CROSSCHECK_CACHE_DIR/.gitignore"

      # npm would take a bare name for a package of the registry, and "a/b" for a repository.
      case "${CROSSCHECK_PACKAGE:-}" in
        '') could_not_run 'set CROSSCHECK_PACKAGE to the tarball that "npm run pack:cli" writes.' ;;
        https://* | http://* | /*) package=$CROSSCHECK_PACKAGE ;;
        *) package=$PWD/$CROSSCHECK_PACKAGE ;;
      esac
      installed=$(mktemp -d)
      npm install --prefix "$installed" --no-save --ignore-scripts --no-audit --no-fund "$package" ||
        could_not_run "cannot install CROSSCHECK_PACKAGE."

      set -- --report markdown=crosscheck-report.md --report junit=crosscheck-report.xml
      # The command finds the base of a merge request by itself. A branch's first push has only zeros before it.
      if [ "$CI_PIPELINE_SOURCE" = push ]; then
        case "$CI_COMMIT_BEFORE_SHA" in *[1-9a-f]*) set -- "$@" "--base=$CI_COMMIT_BEFORE_SHA" ;; esac
      fi
      if [ -n "${CROSSCHECK_SERVER:-}" ] && [ -n "${CROSSCHECK_TOKEN:-}" ]; then
        set -- "$@" "--server=$CROSSCHECK_SERVER"
      elif [ -n "${CROSSCHECK_SERVER:-}" ]; then
        echo "This job has no token, so the check runs here, without the project's snapshots and approvals." >&2
      fi
      while IFS= read -r argument; do
        if [ -n "$argument" ]; then set -- "$@" "$argument"; fi
      done <<END
      $(printf %s "${CROSSCHECK_ARGUMENTS:-}" | tr -d '\r')
      END
      "$installed/node_modules/.bin/crosscheck" check "$@" -- "${CROSSCHECK_DIR:-.}"
