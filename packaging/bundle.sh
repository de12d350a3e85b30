#!/usr/bin/env bash
# Fills target/bundle with the release's jars, the conformance runner, the tests and all that they need, so that a JVM
# on any platform can run them with -cp 'target/bundle/*'.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
# shellcheck source=tools/setup.sh
source "$root/tools/setup.sh"
# shellcheck source=tools/build.sh
source "$root/tools/build.sh"
cd "$root"
need_jdk

bundle=target/bundle.part
rm -rf target/bundle $bundle
# The native code is built where the release does not clean, so that a second run compiles only what has changed.
packaging/release.sh --quiet -Dmaven.install.skip -Dgatun.nativeBuild="$root/target/bundle-native"
maven --quiet -pl conformance -am package -DskipTests -Dnative.target=gatun
# shellcheck disable=SC2016 # The property is Maven's.
maven --quiet --non-recursive dependency:copy -DoutputDirectory=$bundle \
    -Dartifact='org.junit.platform:junit-platform-console-standalone:${junit.version}'

IFS=: read -ra jars <<<"$(<conformance/target/runtime.classpath)"
for jar in "${jars[@]}"; do
    [[ $jar != "$root"/*/target/* ]] || jar=${jar%/*}/release/${jar##*/}
    cp "$jar" $bundle
done
cp conformance/target/*.jar $bundle
"$JAVA_HOME/bin/jar" --create --file $bundle/tests.jar -C java-api/target/test-classes . -C integrations/imageio/target/test-classes .
mv $bundle target/bundle
