# shellcheck shell=bash
# What every script needs: the checkout, the cache, messages, --help and package installation.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${BITWRING_CACHE:-${XDG_CACHE_HOME:-~/.cache}/bitwring}
export root cache

say() { printf 'bitwring: %s\n' "$*" >&2; }

die() {
  say "error: $*"
  exit 2
}

# The comment at the top of the script that is running.
help_text() { sed -n '1d; /^# shellcheck/q; /^#/!q; s/^# \{0,1\}//p' "$0"; }

# usage MISTAKE: for arguments that make no sense.
usage() {
  help_text >&2
  die "$1"
}

# A script that is asked for help does nothing else.
for argument; do
  [[ $argument != -- ]] || break
  if [[ $argument == --help || $argument == -h ]]; then
    help_text
    exit 0
  fi
done

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

# need_packages NAME...: installs the Debian packages that are missing. Elsewhere it lists them.
need_packages() {
  if ! has_apt; then
    say "this system has no apt; it needs the equivalents of these Debian packages: $*"
    return
  fi
  local name answer missing=() as_root=()
  for name; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed ]] || missing+=("$name")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "no sudo here; as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
    if [[ -t 0 ]]; then
      read -r -p "bitwring: install ${missing[*]}, with sudo? [y/N] " answer || true
      [[ ${answer,} == y* ]] || die "nothing was installed; as root, run: apt-get install ${missing[*]}"
    fi
  fi
  say "installing ${missing[*]}"
  # One unreachable third-party source fails the update without affecting Debian's own.
  "${as_root[@]}" apt-get -qq update >&2 || say "some package lists could not be updated"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends \
    "${missing[@]}" >/dev/null || die "could not install ${missing[*]}"
}
