# shellcheck shell=bash
# Installs other platforms' JVMs, and what runs them on Linux for x86-64. Sourced after setup.sh.
: "${tool_cache:?}"

# debian_arm64 FOLDER PACKAGE unpacks a package of Debian 13 with all that it depends on.
debian_arm64() {
    local state=$1/apt mirror package link
    apt_update
    # shellcheck disable=SC2016 # The field is apt's.
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sort -u | tail -n 1)
    mkdir -p "$state"/{lists,archives}/partial && touch "$state/status"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirror:?this needs Debian} trixie main" >"$state/sources.list"
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
        -o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state"
        -o Dir::Etc::sourcelist="$state/sources.list" -o Dir::Etc::sourceparts=-)
    "${apt[@]}" update
    "${apt[@]}" install --download-only --no-install-recommends "$2" >&2
    for package in "$state"/archives/*.deb; do
        dpkg-deb --extract "$package" "$1"
    done
    rm -r "$state"
    ln -s usr/lib "$1/lib"
    while read -r link; do
        ln -sfn "$1$(readlink "$link")" "$link"
    done < <(find "$1" -lname '/*')
}

# Each of these sets the array `java` to the command that starts the platform's JVM.
# shellcheck disable=SC2034
use_aarch64_java() {
    local system=$tool_cache/aarch64
    need_programs qemu-aarch64:qemu-user
    if [[ ! -f $system/.installed ]]; then
        say "Installing Debian's JDK for AArch64 in $system"
        rm -rf "$system"
        debian_arm64 "$system" openjdk-25-jre-headless
        touch "$system/.installed"
    fi
    java=(qemu-aarch64 -cpu neoverse-n1 -L "$system" "$system/usr/lib/jvm/java-25-openjdk-arm64/bin/java"
        -XX:+UseSerialGC -XX:TieredStopAtLevel=1)
}

# shellcheck disable=SC2034
use_windows_java() {
    local jdk=$tool_cache/windows-jdk/Library/lib/jvm
    [[ -x /usr/lib/wine/wine64 ]] || install_packages wine wine64
    conda_prefix windows-jdk --platform win-64 openjdk=24
    # The usual SecureRandom lists network adapters for its seed, by a call that Wine 8 lacks. Windows' own does not.
    sed -i -e 's/^\(security.provider.[0-9][0-9]=\)SunMSCAPI/\1SUN/' -e 's/^\(security.provider.1=\)SUN/\1SunMSCAPI/' \
        "$jdk/conf/security/java.security"
    export WINEPREFIX=$tool_cache/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
    [[ -f $WINEPREFIX/system.reg ]] || wine wineboot
    java=(wine "$jdk/bin/java.exe" -XX:-PrintWarnings)
}

# Prints the path of musl's linker. It is unpacked and not installed, since libraries such as Spark's Snappy take a
# machine that has it in /lib for Alpine.
musl_linker() {
    local folder=$tool_cache/musl
    if [[ ! -d $folder/root ]]; then
        mkdir -p "$folder"
        apt_update
        (cd "$folder" && apt-get -qq download musl && dpkg-deb -x musl_*.deb root) >&2
    fi
    find "$folder/root" -name libc.so -type f
}

aarch64_musl_linker() {
    local folder=$tool_cache/aarch64-musl
    if [[ ! -f $folder/.installed ]]; then
        rm -rf "$folder"
        debian_arm64 "$folder" musl >&2
        touch "$folder/.installed"
    fi
    find "$folder/usr" -name libc.so -type f
}
