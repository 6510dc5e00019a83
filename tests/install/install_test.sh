#!/usr/bin/env bash
# Installs a build into a temporary prefix, moves it, and uses it: install_test.sh BUILD [LIBDUCKDB]
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
fixtures=$here/../fixtures
build=$1
duckdb=${2:-}
scratch=$(readlink -f "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
prefix="$scratch/moved here"
unset DESTDIR LD_LIBRARY_PATH
export LC_ALL=C.UTF-8

passed=0 failed=0
# expect WHAT EXPECTED ACTUAL
expect() {
    if [[ $3 == "$2" ]]; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        printf 'FAIL: %s\n  expected: %s\n  actual:   %s\n' "$@"
    fi
}

# With its component named, this leaves install_manifest.txt to the user's own installation.
cmake --install "$build" --prefix "$scratch/first" --component Unspecified >/dev/null
expect "the manifest lists every file" "$(find "$scratch/first" ! -type d | sort)" \
    "$(sort -u "$build/install_manifest_Unspecified.txt")"
mv first "$prefix"
ln -s "$prefix/bin/headway" headway
private=$prefix/lib/headway

# The programs, and what they load.
for program in "$prefix"/bin/*; do
    # shellcheck disable=SC2016
    expect "$program looks only beside itself" '$ORIGIN/../lib/headway' \
        "$(objdump -p "$program" | awk '/R(UN)?PATH/ { print $2 }')"
done
traced() {
    expect "headway $1 succeeds" "" \
        "$(LD_DEBUG=libs LD_DEBUG_OUTPUT=$scratch/loader ./headway "$@" >output 2>errors || echo "$?: $(<errors)")"
}
traced demo --model "$fixtures/models/llama-tied" --out demo
expect "the demo finds headway-gui through a symlink" demo/heatmap.pdf "$(find demo -name heatmap.pdf -size +1)"
if [[ -f $duckdb ]]; then
    traced data show "$fixtures/data/snappy.parquet" --json
    expect "Parquet is read" "$("$build/bin/headway" data show "$fixtures/data/snappy.parquet" --json 2>errors)" \
        "$(<output)"
fi
sed -n 's/.*calling init: //p' loader.* | sort -u | xargs -d '\n' readlink -f >loaded
expect "libtorch is the installed one" "$private/libtorch_cpu.so" "$(grep /libtorch_cpu loaded | sort -u)"
expect "all else is installed, or the system's" "" "$(grep -vF "$private/" loaded | grep -vE '^(/usr)?/lib(64)?/')"
expect "one OpenMP runtime starts" 1 "$(grep -E '/lib[gi]?omp' loaded | sort -u | wc -l)"
if core=$(compgen -G "$private/libmkl_core.so*"); then
    # MKL names its kernels for every processor, and the threading layers that are linked instead.
    expect "MKL has its kernels for other processors" "" \
        "$(grep -aoE 'libmkl_[a-z0-9_]+\.so\.[0-9]+' "$core" | grep -vE 'thread|sequential' | sort -u |
            while read -r name; do [[ -f $private/$name ]] || echo "$name"; done)"
fi

# The desktop's files.
share=$prefix/share
expect "the desktop entry is valid" "" "$(desktop-file-validate "$share/applications/headway.desktop" 2>&1)"
XDG_DATA_HOME=$share update-mime-database "$share/mime"
update-desktop-database "$share/applications"
type_of() {
    XDG_DATA_HOME=$share XDG_DATA_DIRS=/usr/share gio info --attributes=standard::content-type "$1" |
        sed -n 's/.*standard::content-type: //p'
}
cp demo/demo.headway unnamed
cp demo/demo.headway other
printf ELSE | dd of=other bs=1 seek=68 conv=notrunc status=none
expect "a session is known by its name" application/x-headway-session "$(type_of demo/demo.headway)"
expect "a session is known by its content" application/x-headway-session "$(type_of unnamed)"
expect "another database is no session" application/vnd.sqlite3 "$(type_of other)"
expect "sessions open in Headway" "application/x-headway-session=headway.desktop;" \
    "$(tail -n 1 "$share/applications/mimeinfo.cache")"

# The man page and the completions, against what --help lists.
expect "man has no warning" "" "$(MANWIDTH=80 man --warnings -l "$share/man/man1/headway.1" 2>&1 >page)"
listed() {
    ./headway "${@:2}" --help | sed -n "/^$1:/,/^\$/s/^  \\([^ ]\\+\\).*/\\1/p" | tr , '\n' | sort | xargs
}
expect "man has every command" "$(listed Subcommands)" "$(sed -n 's/^   headway \([^ ]*\)$/\1/p' page | sort | xargs)"
expect "man has a command's flags" "$(listed Options generate | tr ' ' '\n' | grep -e '^--')" \
    "$(sed -n '/^   headway generate$/,/^   headway /p' page | grep -E '^ {7}(--|Shared)' |
        sed -E '/^ *Shared/!s/^ *((--[a-z-]+(, )?)+).*/\1/' | grep -oE -e '--[a-z-]+' | sort -u)"

# offers SHELL LINE
offers() {
    case $1 in
    fish) fish --no-config -c "source '$share/fish/vendor_completions.d/headway.fish'; complete -C '$2'" ;;
    *) zsh -f "$here/press_tab.zsh" "$1" "$share" "$2" ;;
    esac | cut -f 1 | sed 's/^--[a-z]*=//' | sort -u | xargs
}
mkdir completing && cd completing && touch one.headway two.headway && ln -s ../headway headway
for shell in bash zsh fish; do
    expect "$shell: commands" "$(listed Subcommands)" "$(offers $shell 'headway ')"
    expect "$shell: a group's commands" "$(listed Subcommands eval)" "$(offers $shell 'headway --json eval ')"
    expect "$shell: flags" "$(listed Options eval drift)" "$(offers $shell 'headway eval drift -')"
    expect "$shell: choices" "chat none qa" "$(offers $shell 'headway generate --template ')"
    expect "$shell: choices after =" "int16 int8" "$(offers $shell 'headway probe --dtype=int')"
    expect "$shell: operands" "scatter sweep" "$(offers $shell 'headway export figure s')"
    expect "$shell: files" "headway one.headway two.headway" "$(offers $shell 'headway runs --session ')"
    expect "$shell: files as operands" "headway one.headway two.headway" "$(offers $shell 'headway open ')"
    expect "$shell: a job's command" "$(listed Subcommands eval)" "$(offers $shell 'headway submit -- eval ')"
done

echo "install: $passed passed, $failed failed"
((failed == 0))
