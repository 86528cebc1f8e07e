# shellcheck shell=bash

# until_true COMMAND...: polls for half a minute.
until_true() {
  for _ in {1..600}; do
    "$@" && return
    sleep 0.05
  done
  echo "never true: $*" >&2
  return 1
}

is_gone() { ! grep -qsE '^State:\s+[^ZX]' "/proc/$1/status"; }
