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
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # the compatibility stage builds the released commit
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
          cache: maven
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      # Some stages hide OpenCL from a program, in a mount namespace that Ubuntu otherwise allows only to root.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      # The script installs Debian packages through sudo. The conformance data is not in the repository.
      # The next job takes the emulators' place.
      - run: .ci/run --without conformance --without processors --without rusticl --without aarch64 --without windows
      - uses: actions/upload-artifact@v7
        with:
          name: bundle
          path: target/bundle

  release:
    needs: ci
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x86_64, runner: ubuntu-24.04 }
          - { platform: linux-aarch64, runner: ubuntu-24.04-arm }
          - { platform: linux-x86_64-musl, runner: ubuntu-24.04, image: "eclipse-temurin:25-jdk-alpine" }
          - { platform: linux-aarch64-musl, runner: ubuntu-24.04-arm, image: "eclipse-temurin:25-jdk-alpine" }
          - { platform: windows-x86_64, runner: windows-2025 }
          - { platform: macos-aarch64, runner: macos-15 }
    name: release on ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        if: ${{ !matrix.image }}
        with:
          distribution: temurin
          java-version: 25
      - uses: actions/download-artifact@v8
        with:
          name: bundle
          path: target/bundle
      # Actions do not run inside an Alpine container on AArch64, so only Java does.
      - run: >-
          ${{ matrix.image && format('docker run --rm -v "$PWD:/gatun" -w /gatun {0}', matrix.image) || '' }}
          java -cp 'target/bundle/*' '@packaging/quick-tests.args' '--select-class=io.gatun.process.ExtractionTest'

  # These two follow docs/install.md.
  source-on-macos:
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
      - run: |
          brew install llvm@19 opencl-headers
          GATUN_CLANG_FOLDER="$(brew --prefix llvm@19)/bin" CMAKE_PREFIX_PATH="$(brew --prefix opencl-headers)" \
              mvn --batch-mode install -DskipTests
          mvn --batch-mode -pl java-api test -Dtest=ExtractionTest

  source-on-windows:
    runs-on: windows-2025
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
      - uses: msys2/setup-msys2@v2
        with:
          msystem: ucrt64
          path-type: inherit
          pacboy: gcc:p clang:p cmake:p ninja:p nasm:p opencl-headers:p
      - run: mvn --batch-mode install -DskipTests && mvn --batch-mode -pl java-api test -Dtest=ExtractionTest
        shell: msys2 {0}
