# shellcheck shell=bash
# Sourced by the scripts: installs packages and builds. It prints to standard error only, and
# leaves standard input and the working directory alone.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)

say() {
    printf '%s\n' "$*" >&2
}

# Status 1 would read as a failed scenario.
give_up() {
    say "$@"
    exit 2
}

# packages_for program|tests|sanitize|lint|browser|bench|package
packages_for() {
    local boost=libboost-dev catch=libcatch2-dev
    # Debian 12's default Boost is too old, and its Catch2 has another name.
    if grep -qs bookworm /etc/os-release; then
        boost=libboost1.81-dev catch=catch2
    fi
    case $1 in
        program)
            echo g++ cmake ninja-build graphviz "$boost" libcli11-dev libfmt-dev \
                libmimalloc-dev libpugixml-dev libxxhash-dev nlohmann-json3-dev
            ;;
        tests) echo "$catch" librapidcheck-dev git python3 python3-jsonschema ;;
        bench) echo libns3-dev python3 spin time ;;
        package) echo dpkg-dev file ;;
        sanitize) echo clang-19 libclang-rt-19-dev llvm-19 ;;
        lint) echo clang{,-format,-tidy}-19 libclang-19-dev llvm-19-dev shellcheck ;;
        browser) echo chromium fonts-dejavu-core ;;
    esac
}

is_installed() {
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# install_for PURPOSE...
install_for() {
    command -v apt-get >/dev/null || return 0
    local purpose package missing=() as_root=()
    for purpose in "$@"; do
        for package in $(packages_for "$purpose"); do
            is_installed "$package" || missing+=("$package")
        done
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null ||
            give_up "There is no sudo here. As root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q
        -o DPkg::Lock::Timeout=300)
    # One unreachable source fails the update, yet the packages may well come from another.
    quietly "${apt[@]}" update || true
    quietly "${apt[@]}" install --yes --no-install-recommends --no-remove "${missing[@]}" ||
        give_up "Could not install: ${missing[*]}"
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) || {
        say "$output"
        return 1
    }
}

# configure PRESET [CMAKE_OPTION...]
configure() {
    local fresh=()
    # The build folder of a copied or moved clone still points at the old sources.
    [[ $root/build/$1/include/ghostsim/sim -ef $root/sim ]] || fresh=(--fresh)
    quietly cmake -S "$root" --preset "$@" "${fresh[@]}" || give_up "
Could not configure the build. It needs:
  to run:  g++ 12 or later, CMake 3.25, Ninja, Graphviz, and the development packages of
           Boost 1.81, CLI11, fmt 9, nlohmann/json, pugixml and xxHash
  to test: also Catch2 (2 or 3) and RapidCheck
  to lint or sanitize: also clang, clang-format and clang-tidy 19, and ShellCheck"
}

is_configured() {
    [[ -f $root/build/$1/build.ninja && $root/build/$1/include/ghostsim/sim -ef $root/sim ]]
}

# build PRESET TARGET
build() {
    local line progress=
    # Ninja's idle chatter would precede every result, so only real work is shown.
    NINJA_STATUS='[%f/%t] ' ninja -C "$root/build/$1" -j "$(nproc)" "$2" </dev/null 2>&1 | {
        while IFS= read -r line; do
            case $line in
                'ninja: Entering'* | 'ninja: no work'* | *'Re-checking globbed'* | '-- '*) ;;
                '['[0-9]*/[0-9]*'] '*)
                    [[ -n $progress ]] || say "Building in build/$1; the first time takes minutes."
                    progress=${line%% *}
                    [[ ! -t 2 ]] || printf '%s\r' "$progress" >&2
                    ;;
                *) say "$line" ;;
            esac
        done
        [[ ! -t 2 || -z $progress ]] || printf '\e[K' >&2
    } || give_up "The build failed."
}

# Runs a command while no other script of this clone installs or builds.
exclusively() {
    mkdir -p "$root/build" || give_up "Cannot create $root/build."
    (
        if ! flock --nonblock 9; then
            say "Waiting for another build in this clone."
            flock 9
        fi
        "$@"
    ) 9>"$root/build/lock"
}

build_program() {
    install_for program
    is_configured release || configure release -DGHOSTSIM_TESTS=OFF
    build release ghostsim
}

# choose_program [PROGRAM]: names it in GHOSTSIM. The default is the release build.
choose_program() {
    if (($# == 0)); then
        exclusively build_program
    else
        [[ -f $1 && -x $1 ]] || give_up "$1 is not a program."
    fi
    GHOSTSIM=$(realpath "${1:-$root/build/release/ghostsim}")
    export GHOSTSIM
}

# What tests/page needs. Building and running ghostsim needs none of it.
install_browser() {
    { command -v npm && node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)'; } \
        >/dev/null 2>&1 || give_up "This needs Node.js 20 or later, with npm.
Debian 13 has them: apt-get install nodejs npm. Elsewhere, see https://nodejs.org."
    command -v chromium chromium-browser google-chrome >/dev/null || install_for browser
    command -v chromium chromium-browser google-chrome >/dev/null ||
        give_up "This needs Chromium on PATH."
    # npm writes this file last.
    [[ $root/node_modules/.package-lock.json -nt $root/package-lock.json ]] || {
        say "Installing with npm ci."
        quietly npm ci --prefix "$root" --ignore-scripts --no-audit --no-fund ||
            give_up "Could not install the packages of package-lock.json."
    }
}

# Debian 12 lacks Ruff and actionlint.
install_script_linters() {
    local prefix=$root/build/linters
    PATH=$PATH:$prefix/bin
    type ruff mypy actionlint >/dev/null 2>&1 && return
    command -v micromamba >/dev/null ||
        give_up "This needs ruff, mypy and actionlint on PATH, or micromamba to install them."
    say "Installing with micromamba: ruff mypy actionlint"
    quietly micromamba create --yes --prefix "$prefix" --channel conda-forge ruff mypy actionlint ||
        give_up "Could not install ruff, mypy and actionlint."
}

dask_python=$root/build/dask/bin/python

# What tools/dask and its tests need. Building and running ghostsim needs none of it.
install_dask() {
    local prefix=$root/build/dask wanted=$root/tools/dask/environment.yml
    mkdir -p "$root/build" || give_up "Cannot create $root/build."
    # A lock of its own, so that lint need not wait for a build.
    (
        flock 9
        # The copy is made last. Its first line tells a moved clone, where the scripts are broken.
        local record
        record="# $prefix"$'\n'$(<"$wanted")
        [[ -x $dask_python && $(cat "$prefix/installed.yml" 2>/dev/null) == "$record" ]] && exit
        command -v micromamba >/dev/null || give_up "This needs micromamba, to install Dask."
        say "Installing with micromamba: tools/dask/environment.yml and pytest"
        rm -rf "$prefix"
        # Compiling every module takes longer than the tests, which import few of them.
        quietly micromamba create --yes --no-pyc --prefix "$prefix" --override-channels \
            --channel conda-forge --file "$wanted" pytest pytest-xdist ||
            give_up "Could not install Dask."
        printf '%s\n' "$record" >"$prefix/installed.yml"
    ) 9>"$root/build/dask.lock"
}
