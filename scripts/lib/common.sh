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

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

# as_root WHAT-FOR COMMAND...: with sudo if need be, after asking once if there is a terminal to ask at.
as_root() {
  local purpose=$1 answer=''
  shift
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "no sudo here; as root, $purpose"
    if [[ -t 0 && ${agreed-} != "$purpose" ]]; then
      read -r -p "bitwring: $purpose, with sudo? [y/N] " answer || true
      [[ ${answer,} == y* ]] || die "nothing was changed; as root, $purpose"
      agreed=$purpose
    fi
    set -- sudo "$@"
  fi
  "$@"
}

# update_lists WHAT-FOR: once. One unreachable third-party source fails it without affecting the distribution's own.
update_lists() {
  [[ -z ${lists_updated-} ]] || return 0
  lists_updated=yes
  as_root "$1" apt-get -qq update >&2 || say "some package lists could not be updated"
}

is_offered() { [[ $(LC_ALL=C apt-cache policy "$1" 2>/dev/null) =~ Candidate:\ [0-9] ]]; }

# can_have NAME: whether the package is installed, or could be.
can_have() {
  has_apt || return 1
  ! is_installed "$1" || return 0
  # A new system has no lists, or old ones. Root can renew them unasked.
  if ! is_offered "$1" && { ((EUID == 0)) || ! is_offered ninja-build; }; then
    update_lists "update apt's lists"
  fi
  is_offered "$1"
}

# need_packages NAME...: installs the Debian packages that are missing. Elsewhere it lists them.
need_packages() {
  if ! has_apt; then
    say "this system has no apt; it needs the equivalents of these Debian packages: $*"
    return
  fi
  local name missing=()
  for name; do
    is_installed "$name" || missing+=("$name")
  done
  ((${#missing[@]})) || return 0
  update_lists "install ${missing[*]}"
  say "installing ${missing[*]}"
  as_root "install ${missing[*]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends \
    "${missing[@]}" >/dev/null || die "could not install ${missing[*]}"
}
