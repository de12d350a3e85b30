#!/usr/bin/env bash
# Fails if a name that the released manual shows has broken since, unless CHANGELOG.md names it. Then it shows that the
# check can fail.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
# shellcheck source=tools/setup.sh
source "$root/tools/setup.sh"
# shellcheck source=tools/build.sh
source "$root/tools/build.sh"
cd "$root"
need_jdk

released=$(sed -n 's/^Released commit: //p' DEVELOPERS.md)
manual=$(git archive "${released:?DEVELOPERS.md names no released commit}" README.md docs | tar -xO --wildcards '*.md')

# compare MODULES [MAVEN_OPTION...] prints each break as Class, Class.member, or `new Class` for a constructor. In
# japicmp's report, a ! or a * after a line's first three signs marks a break.
compare() {
    local module modules
    IFS=, read -ra modules <<<"$1"
    for module in "${modules[@]}"; do
        rm -rf "$module/target/japicmp"
    done
    maven -Pspark -pl "$1" -am verify -Dmaven.test.skip -DskipTests -Dgatun.baseline="$released" "${@:2}" >&2 || return
    for module in "${modules[@]}"; do
        awk '{ breaks = $1 ~ /^...[!*]$/ }
            /^[^\t]/ && $3 ~ /^(CLASS|INTERFACE|ENUM|ANNOTATION):$/ {
                match($0, /io\.gatun\.[A-Za-z0-9_.$]+/); class = substr($0, RSTART, RLENGTH); sub(/.*[.$]/, "", class)
                if (breaks && ($2 == "REMOVED" || /<-/)) print class
            }
            /^\t[^\t]/ && breaks {
                if ($3 == "CONSTRUCTOR:") print "new " class
                else if ($3 == "FIELD:") print class "." $NF
                else if ($3 == "METHOD:" && match($0, /[A-Za-z0-9_]+\([^ +-]/)) print class "." substr($0, RSTART, RLENGTH - 2)
                else print class
            }' "$module"/target/japicmp/*.diff || return
    done | sort -u
}

# broken_promises CHANGELOG_TEXT keeps those breaks of its input that the manual shows and the changelog does not name.
broken_promises() {
    local name
    while read -r name; do
        if [[ -n $name ]] && grep -qwF "${name#*.}" <<<"$manual" && ! grep -qE "\`${name}[\`(]" <<<"$1"; then
            echo "$name"
        fi
    done
}

breaks=$(compare java-api,integrations/imageio,integrations/huggingface,integrations/spark -Dmaven.javadoc.failOnWarnings)
broken=$(broken_promises "$(<CHANGELOG.md)" <<<"$breaks")
[[ -z $broken ]] || die "The released manual shows these, which have broken. Restore them, or name each in CHANGELOG.md" \
    "with its upgrade step:"$'\n'"$broken"
say "Breaks that are allowed: ${breaks:-none}"

# What only the baseline has was removed. The manual shows Pixels, mean and F32, and nothing like the others.
planted=$root/target/planted
rm -rf "$planted"
cp -r target/baseline "$planted"
echo 'package io.gatun; public class Pixels { private Pixels() {} }' >"$planted/Pixels.java"
echo 'package io.gatun; public class Undocumented {}' >"$planted/Undocumented.java"
echo 'package io.gatun.internal.op.family; public class Matches {}' >"$planted/Matches.java"
echo 'package io.gatun; public enum Access { READ, F32; public void mean() {} public void unshown(int x) {} }' >"$planted/Access.java"
"$JAVA_HOME/bin/javac" --release 22 -d "$planted" "$planted"/*.java
"$JAVA_HOME/bin/jar" --update --file "$planted/gatun.jar" -C "$planted" io
breaks=$(compare java-api --quiet -Dmaven.javadoc.skip -Dgatun.baselineJars="$planted")
found=$(broken_promises "$(<CHANGELOG.md)" <<<"$breaks" | xargs)
[[ $found == "Access.F32 Access.mean Pixels" ]] || die "The planted breaks that were reported are: $found"
# shellcheck disable=SC2016 # The quotes are Markdown's.
found=$(broken_promises "$(<CHANGELOG.md)"' `Access.mean()` and `Pixels` are gone.' <<<"$breaks" | xargs)
[[ $found == Access.F32 ]] || die "With two of them in the changelog, the planted breaks that were reported are: $found"
say "Planted breaks are reported, unless they are internal, undocumented or in the changelog."
