#!/bin/sh
# usage: debian_source.sh SUITE PACKAGE STATE_FOLDER
#
# Downloads a source package into the current folder, from the Debian mirror that this machine uses.
# apt works in STATE_FOLDER, so this needs no root and changes nothing in the system. On another
# distribution it does nothing.
set -eu
suite=$1 package=$2 state=$3

codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
grep -qx ID=debian /etc/os-release || exit 0
# shellcheck disable=SC2016 # the fields are apt's
mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $codename" | head -n 1)

mkdir -p "$state/lists/partial" "$state/parts"
echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" \
  >"$state/sources.list"
private_apt() {
  apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o "Dir::Etc::SourceParts=$state/parts" \
    -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state" -o "APT::Sandbox::User=$(id -un)" \
    -o Acquire::Retries=3 "$@"
}
private_apt update

# Files appear only when all of them have arrived.
downloads=$(mktemp -d "$PWD/partial.XXXXXX")
trap 'rm -rf "$downloads"' EXIT
(cd "$downloads" && private_apt source --download-only --only-source "$package" >/dev/null)
mv "$downloads"/* .
