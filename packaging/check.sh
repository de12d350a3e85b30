#!/usr/bin/env bash
# Installs Gatun from a clone as a user would, checks the jars, and runs a separate project against them. Then it makes
# a release in a second clone, to compare with the one that bundle.sh made here.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
# shellcheck source=tools/setup.sh
source "$root/tools/setup.sh"
# shellcheck source=tools/build.sh
source "$root/tools/build.sh"
need_build_tools
need_libheif
need_programs git bwrap:bubblewrap

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
installed=$work/repository/io/gatun
# The local repository starts empty. The user's own serves as a remote one, which saves downloading the plug-ins again.
options=(--quiet --settings "$root/packaging/settings.xml" -Dmaven.repo.local="$work/repository")
second="elsewhere/second clone"
app_jars=app/target/app-1.jar:app/target/dependency
main=com.example.app.Main
app_output=$'lengths [5.0, 13.0]\npicture [2, 3, 3]\nwebp [1, 3, 2, 4]\navif 8\nrecipe [1, 3, 224, 224]'

expect() {
    [[ $2 == "$3" ]] || die "$1 is"$'\n'"$2"$'\n'"but should be"$'\n'"$3"
}

# The clones have the working tree as it is, committed or not.
publish_working_tree() {
    local git=(git -C "$root" --git-dir="$work/origin.git" --work-tree="$root")
    git init --quiet --bare origin.git
    "${git[@]}" add --all
    "${git[@]}" -c user.name=check -c user.email=check@localhost -c commit.gpgsign=false commit --quiet -m 'Working tree'
}

jar_of() { echo "$installed/$1/$version/$1-$version${2:-}.jar"; }
entries() { "$JAVA_HOME/bin/jar" --list --file "$1"; }
exports() { "$JAVA_HOME/bin/jar" --describe-module --file "$(jar_of "$1")" | sed -n 's/^exports //p' | sort | xargs; }

check_size() {
    local bytes
    bytes=$(cat "$(jar_of gatun)" "$(jar_of gatun-bindings)" | wc -c)
    ((bytes < $1)) || die "gatun and gatun-bindings have $bytes bytes; the limit is $1."
    say "gatun and gatun-bindings have $bytes bytes, and gatun-imageio $(wc -c <"$(jar_of gatun-imageio)")."
}

# check_platforms PLATFORM...
check_platforms() {
    local artifact
    for artifact in gatun-bindings gatun-imageio; do
        expect "What $artifact has native code for" \
            "$(entries "$(jar_of $artifact)" | sed -En 's#.*/([^/]+)/[^/]+\.(so|dll|dylib)$#\1#p' | LC_ALL=C sort | xargs)" "$*"
    done
}

check_same_release() {
    local jar
    for jar in "$second"/{bindings,java-api,integrations/{imageio,heif,huggingface,onnx}}/target/release/*.jar; do
        cmp "$jar" "$root/${jar#"$second"/}" || die "The release is not reproducible."
        say "${jar##*/} has the same bytes."
    done
}

check_jars() {
    local artifact
    check_size 1500000
    check_platforms linux-x86_64
    expect "What gatun exports" "$(exports gatun)" "io.gatun io.gatun.ops"
    expect "What gatun-bindings exports to everyone" "$(exports gatun-bindings)" ""
    expect "What gatun-imageio exports" "$(exports gatun-imageio)" "io.gatun.imageio"
    expect "What gatun-heif exports" "$(exports gatun-heif)" ""
    expect "What gatun-huggingface exports" "$(exports gatun-huggingface)" "io.gatun.huggingface"
    expect "What gatun-onnx exports" "$(exports gatun-onnx)" "io.gatun.onnx"
    for artifact in gatun gatun-bindings gatun-imageio gatun-huggingface gatun-onnx; do
        entries "$(jar_of $artifact -sources)" | grep -x module-info.java >/dev/null || die "$artifact has no sources."
        entries "$(jar_of $artifact -javadoc)" | grep -x index.html >/dev/null || die "$artifact has no Javadoc."
    done
    expect "What gatun's Javadoc covers" \
        "$(entries "$(jar_of gatun -javadoc)" | sed -n 's|^io.gatun/\(.*\)/package-summary.html|\1|p' | sort | xargs)" \
        "io/gatun io/gatun/ops"
    expect "The licence notices in gatun-imageio" \
        "$(entries "$(jar_of gatun-imageio)" | sed -n 's|^META-INF/licenses/.*/\(.\)|\1|p' | LC_ALL=C sort | xargs)" \
        "COPYING COPYING LICENSE.md PATENTS README.ijg"
    "$JAVA_HOME/bin/jar" --extract --file "$(jar_of gatun-bindings)" io/gatun/bindings/loader
    "$root/packaging/symbols.sh" io/gatun/bindings/loader/*/libgatun.so "$root/native/include/gatun.h"
}

# Standard error counts as output, so a warning fails the run.
run_app() {
    expect "The output $1" "$("$JAVA_HOME/bin/java" -Dgatun.cache="$work/programs" "${@:2}" 2>&1)" "$app_output"
    say "The project runs $1."
}

# Makes one program of the README's blocks of Java. With an argument, it writes the photo and the model that they read.
readme_examples() {
    cat <<END
import io.gatun.*; import io.gatun.onnx.*; import io.gatun.ops.*;
import java.awt.image.BufferedImage; import java.lang.foreign.*; import java.nio.file.*; import java.util.*;
class Readme {
    public static void main(String[] arguments) throws Exception {
        if (arguments.length > 0) {
            javax.imageio.ImageIO.write(new BufferedImage(640, 480, BufferedImage.TYPE_INT_RGB), "jpeg", new java.io.File("cat.jpg"));
            new io.gatun.tools.onnx.TinyModel().means("logits").save(Path.of("model"), "{\"id2label\": {\"0\": \"cat\"}}");
            return;
        }
$(awk '/^```/ { inside = /java/; next } inside' "$root/README.md")
    }
}
END
}

check_without_opencl() {
    local java=("$root/tools/without-opencl.sh" "$JAVA_HOME/bin/java" --enable-native-access=ALL-UNNAMED --class-path)
    local output others
    others=$(find repository -name 'onnxruntime-*.jar' -o -name 'tribuo-util-onnx-*.jar' -o -name 'protobuf-java-3*.jar' | paste -sd:)
    readme_examples >Readme.java
    others="$app_jars/*:$(jar_of gatun-onnx):first/tools/onnx/target/classes:$others"
    "${java[@]}" "$others" Readme.java files
    output=$("${java[@]}" "$others" Readme.java 2>&1) || die "The README's examples failed: $output"
    expect "The output of the README's examples" "$(cut -c1-26 <<<"$output")" $'[[Label[index=0, name=cat,\n0.60'
    expect "The output without OpenCL" "$("${java[@]}" "$app_jars/*" $main 2>&1)" "$app_output"
    say "The project and the README's examples run without OpenCL, with a read-only home folder."
}

check_consumer() {
    cp -r "$root/packaging/consumer" app
    mvn --batch-mode "${options[@]}" --file app package -Dgatun.version="$version"
    run_app "on the class path" --enable-native-access=ALL-UNNAMED --class-path "$app_jars/*" $main
    run_app "on the module path" --enable-native-access=io.gatun,io.gatun.bindings \
        --module-path $app_jars --module com.example.app/$main
    run_app "as one shaded jar" -jar app/target/shaded.jar
    run_app "as one shaded jar with Gatun relocated" -jar app/target/relocated.jar
}

publish_working_tree
git clone --quiet "file://$work/origin.git" first
git clone --quiet "file://$work/origin.git" "$second"

say "Installing from a clone"
first/dev install "${options[@]}" -Dmaven.javadoc.failOnWarnings
version=$(sed -n 's/^version=//p' first/java-api/target/maven-archiver/pom.properties)
check_jars
check_consumer
check_without_opencl

say "Making the release again, in another folder and time zone"
rm -r "$installed"
TZ=XXX-11 "$second/dev" release "${options[@]}"
check_same_release
check_size 4000000
check_platforms linux-aarch64 linux-aarch64-musl linux-x86_64 linux-x86_64-musl macos-aarch64 windows-x86_64
cp "$(jar_of gatun)" "$(jar_of gatun-bindings)" "$(jar_of gatun-imageio)" app/target/dependency
run_app "on the release build" --enable-native-access=ALL-UNNAMED --class-path "$app_jars/*" $main
check_without_opencl
