name: Crosscheck
description: Show what a change to a Crossplane Composition does to every XR

inputs:
  dir:
    description: The folder to check
    default: .
  base:
    description: The git revision or folder to compare with, if not the event's own base
  server:
    description: The address of the service. Without it or without a token, the check runs in the job.
  token:
    description: A token of the project, with the role "submit"
  arguments:
    description: More arguments of "crosscheck check", one on each line
  package:
    description: The path or address of the tarball that "npm run pack:cli" writes. Without it, the action packs its own source.
  cache:
    description: Whether to keep downloads, builds of functions and the packed source between runs
    default: "true"

outputs:
  exit-code:
    description: 0 passed, 1 failed, 2 could not run, 3 needs approval
    value: ${{ steps.check.outputs.exit-code }}

runs:
  using: composite
  # Inputs reach the scripts as variables. An expression within a script would be run as code.
  steps:
    # Gitea's runner does not promise to keep the caches of branches apart.
    - id: cache
      shell: bash
      env:
        CACHE: ${{ inputs.cache }}
      run: if [ "$CACHE" = true ] && [ -z "${GITEA_ACTIONS:-}" ]; then echo used=true >>"$GITHUB_OUTPUT"; fi

    - id: restore
      if: steps.cache.outputs.used
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/crosscheck-cache
        key: crosscheck-${{ runner.os }}-${{ runner.arch }}-newest
        restore-keys: crosscheck-${{ runner.os }}-${{ runner.arch }}-

    - id: install
      shell: bash
      env:
        PACKAGE: ${{ inputs.package }}
      run: bash "$GITHUB_ACTION_PATH/recipes/action/install.sh"

    - id: check
      shell: bash
      env:
        DIR: ${{ inputs.dir }}
        BASE: ${{ inputs.base }}
        SERVER: ${{ inputs.server }}
        CROSSCHECK_TOKEN: ${{ inputs.token }}
        MORE_ARGUMENTS: ${{ inputs.arguments }}
        BEFORE: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: bash "$GITHUB_ACTION_PATH/recipes/action/check.sh"

    # Only what has been merged writes the cache, so no branch can plant anything for another.
    - id: save
      if: >-
        !cancelled() && steps.cache.outputs.used && steps.check.outputs.cache-digest != ''
        && !endsWith(steps.restore.outputs.cache-matched-key, steps.check.outputs.cache-digest)
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/crosscheck-cache
        key: crosscheck-${{ runner.os }}-${{ runner.arch }}-${{ steps.check.outputs.cache-digest }}
