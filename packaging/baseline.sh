#!/usr/bin/env bash
# baseline.sh REF FOLDER builds a commit's library jars as FOLDER/ARTIFACT.jar, for japicmp. Maven calls it.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
folder=$2
commit=$(git -C "$root" rev-parse --verify --quiet --end-of-options "$1^{commit}") ||
    { echo "gatun.baseline is '$1'; expected a commit, branch or tag of this repository." >&2 && exit 1; }
[[ -f $folder/commit && $(<"$folder/commit") == "$commit" ]] && exit

rm -rf "$folder"
mkdir -p "$folder/source"
git -C "$root" archive "$commit" | tar -x -C "$folder/source"
cd "$folder/source"
mvn --batch-mode --quiet -Pspark -pl integrations/spark,integrations/huggingface -am package -Dmaven.test.skip -DskipTests -Dnative.target=gatun
for jar in {java-api,integrations/*}/target/*.jar; do
    name=${jar##*/}
    cp "$jar" "$folder/${name%%-[0-9]*}.jar"
done
cd "$folder"
rm -rf source
echo "$commit" >commit
