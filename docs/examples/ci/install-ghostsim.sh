#!/bin/sh
# Installs ghostsim, as root on Debian 12, from the first of these variables that is set:
#   GHOSTSIM_DEB         the URL or the path of ghostsim_VERSION_amd64.deb
#   GHOSTSIM_REPOSITORY  a git URL, built at GHOSTSIM_REF or else at its default branch
set -eu

if [ -z "${GHOSTSIM_DEB:-}${GHOSTSIM_REPOSITORY:-}" ]; then
    echo "Set GHOSTSIM_DEB or GHOSTSIM_REPOSITORY in the CI's variables." >&2
    exit 2
fi
export DEBIAN_FRONTEND=noninteractive
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
apt-get update -q
apt-get install -qy --no-install-recommends ca-certificates curl git

if [ -n "${GHOSTSIM_DEB:-}" ]; then
    case $GHOSTSIM_DEB in
        *://*) curl --fail --silent --show-error --location -o "$work/ghostsim.deb" "$GHOSTSIM_DEB" ;;
        *) cp "$GHOSTSIM_DEB" "$work/ghostsim.deb" ;;
    esac
    apt-get install -qy --no-install-recommends "$work/ghostsim.deb"
else
    git clone "$GHOSTSIM_REPOSITORY" "$work/source"
    git -C "$work/source" checkout -q "${GHOSTSIM_REF:-HEAD}"
    "$work/source/tools/run" --version
    install "$work/source/build/release/ghostsim" /usr/local/bin/
fi
ghostsim --version
