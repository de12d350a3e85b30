name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the compatibility stage builds the released commit
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
          cache: maven
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # Some stages hide OpenCL from a program, in a mount namespace that Ubuntu otherwise allows only to root.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      # The script installs Debian packages through sudo. The conformance data is not in the repository.
      - run: .ci/run --without conformance --without rusticl
