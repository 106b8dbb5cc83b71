#!/bin/sh
# Runs tools/setup against mock package tools, with nothing on the path that could change the system.
# shellcheck source=tests/support/script.sh
. "$KILN_SOURCE/tests/support/script.sh"

mkdir bin
for tool in awk cat dirname env fold grep sed; do
    ln -s "$(command -v $tool)" bin/
done

mock() {
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# Every package is installed but for those named.
lacking() {
    awk -v lacking=" $* " '/^[^#]/ { print (index(lacking, " " $1 " ") ? "config-files" : "installed"), $1 }' \
        "$KILN_SOURCE/tools/packages.txt" >packages
}

setup() {
    : >calls
    PATH=$scratch/bin KILN_OS_RELEASE=os-release "$KILN_SOURCE/tools/setup" "$@" >output 2>&1
}

mock dpkg-query 'cat packages'
mock apt-get 'echo "apt-get $*" >>calls'
mock id 'echo 0'
printf 'ID=debian\nVERSION_ID="12"\n' >os-release

lacking xvfb
setup run
[ -z "$(cat calls output)" ] || fail "running asked for a package that only the tests need"

lacking cmake xvfb clang-tidy
setup run test
expect_text output "Installing missing packages: cmake xvfb"
head -n 1 calls | grep -q 'update$' || fail "the lists were not updated first"
tail -n 1 calls | grep -q 'install --no-install-recommends cmake xvfb$' || fail "wrong packages: $(cat calls)"

mock id 'echo 1000'
! setup run || fail "set-up passed with neither root nor sudo"
expect_text output "As root, run: apt-get update && apt-get install cmake"

mock sudo 'echo "sudo $*" >>calls'
setup run
[ "$(grep -c '^sudo .*apt-get' calls)" = 2 ] || fail "sudo was not used: $(cat calls)"

mock sudo 'exit 100'
! setup run || fail "set-up passed though the installation failed"

rm bin/dpkg-query
mock id 'echo 0'
echo 'ID=fedora' >os-release
setup run
expect_text output "libsdl2-dev"
[ ! -s calls ] || fail "packages were installed on another system"
