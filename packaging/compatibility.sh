#!/usr/bin/env bash
# Compares the API with that of the released commit, and shows that the comparison can fail.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
# shellcheck source=tools/setup.sh
source "$root/tools/setup.sh"
# shellcheck source=tools/build.sh
source "$root/tools/build.sh"
cd "$root"
need_jdk

released=$(sed -n 's/^Released commit: //p' DEVELOPERS.md)
compare=(-am verify -Dmaven.test.skip -DskipTests -Dgatun.baseline="${released:?DEVELOPERS.md names no released commit}")
maven -Pspark -pl integrations/spark "${compare[@]}" -Dmaven.javadoc.failOnWarnings

# A class that only the baseline has is one that was removed. That breaks users unless it is internal.
planted=$root/target/planted
rm -rf "$planted"
cp -r target/baseline "$planted"
echo 'package io.gatun; public class Promised {}' >"$planted/Promised.java"
echo 'package io.gatun.internal.op.family; public class Hidden {}' >"$planted/Hidden.java"
"$JAVA_HOME/bin/javac" --release 22 -d "$planted" "$planted"/*.java
"$JAVA_HOME/bin/jar" --update --file "$planted/gatun.jar" -C "$planted" io
log=$planted/maven.log
if maven -pl java-api "${compare[@]}" -Dmaven.javadoc.skip -Dgatun.baselineJars="$planted" &>"$log"; then
    die "japicmp passed the removal of a public class. See $log"
fi
grep -q 'io.gatun.Promised:CLASS_REMOVED' "$log" || die "The comparison failed for another reason. See $log"
! grep -q 'Hidden' "$log" || die "japicmp objected to the removal of an internal class. See $log"
say "japicmp reports a planted removal from the API, and none from the internals."
