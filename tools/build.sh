# shellcheck shell=bash
# Runs Maven, and the programs that it builds. Sourced after setup.sh, with $root set to the checkout.
: "${root:?}"

# In the C locale, Java cannot open a file whose name is not ASCII.
[[ $(locale charmap 2>/dev/null) == UTF-8 ]] || export LC_ALL=C.UTF-8
export ORT_DISABLE_TELEMETRY=1

# What users depend on, for Maven's -pl. -Pspark adds to it.
library_modules='!cli,!conformance,!examples,!benchmarks'

maven() {
    local option started status=0
    need_build_tools
    for option; do
        if [[ $option == -Dtest=* ]]; then
            # Surefire would fail each module that lacks the named tests, and pass one that has any of them.
            started=$(mktemp)
            run_maven -Dsurefire.failIfNoSpecifiedTests=false "$@" && require_tests_ran "${option#*=}" "$started" || status=$?
            rm "$started"
            return $status
        fi
    done
    run_maven "$@"
}

run_maven() { (cd "$root" && mvn --batch-mode --no-transfer-progress "$@"); }

# require_tests_ran NAMES FILE fails unless each of the names of a -Dtest option matches a test that ran since FILE was made.
require_tests_ran() {
    local names name class method ran
    ran=$(find "$root" -path "$root/target/ci-lane" -prune -o -path '*/surefire-reports/TEST-*.xml' -newer "$2" -exec \
        sed -En 's/.*<testcase name="([A-Za-z0-9_]*)[^"]*" classname="([^"]*)".*/.\2#\1/p' {} +)
    IFS=, read -ra names <<<"$1"
    for name in "${names[@]}"; do
        [[ $name != '!'* ]] || continue
        class=${name%%#*} method='*'
        [[ $name != *'#'* ]] || method=${name#*#}
        method=${method//+/|}
        grep -Eqx ".*\.${class//\*/.*}#(${method//\*/.*})" <<<"$ran" || { say "No test named $name ran." && return 1; }
    done
}

# Sums the sources and what was built from them, so that a change to either causes a build.
fingerprint() (
    cd "$root" || exit
    echo "$root"
    shopt -s nullglob
    local sources=(pom.xml .mvn cmake native kernels bindings java-api integrations/{imageio,heif,huggingface,onnx} tools/onnx cli "$1")
    local built=({bindings,java-api,integrations/{imageio,heif,huggingface,onnx},tools/onnx,cli,"$1"}/target/*.{jar,classpath})
    { find "${sources[@]}" "${built[@]}" \( -name target -o -path '*/src/test' \) -prune -o -type f -exec cksum {} + || true; } |
        sort | cksum
)

# build MODULE
build() {
    local stamp=$root/$1/target/dev.stamp profiles=()
    [[ $1 == integrations/spark ]] && profiles=(-Pspark)
    [[ -f $stamp && $(<"$stamp") == "$(fingerprint "$1")" ]] && return
    say "Building $1"
    maven --quiet "${profiles[@]}" -pl "$1" -am package -DskipTests -Dmaven.test.skip >&2 || die "The build failed."
    fingerprint "$1" >"$stamp"
}

install_jars() {
    maven -pl "$library_modules" install -Dmaven.test.skip -DskipTests -Dnative.target=gatun "$@"
}

# classpath MODULE prints the module's jar and all that it needs at run time.
classpath() {
    local target=$root/$1/target
    build "$1"
    # shellcheck source=/dev/null
    (source "$target/maven-archiver/pom.properties" &&
        echo "$target/${artifactId:?}-${version:?}.jar:$(<"$target/runtime.classpath")")
}

# run MODULE CLASS ARGUMENT... becomes the program, in the caller's working directory.
run() {
    local path options
    need_jdk
    path=$(classpath "$1") || exit
    read -ra options <<<"${JAVA_OPTS:-}"
    exec "$JAVA_HOME/bin/java" --enable-native-access=ALL-UNNAMED -Djava.awt.headless=true -Dgatun.root="$root" \
        "${options[@]}" -cp "$path" "${@:2}"
}
