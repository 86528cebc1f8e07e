#!/usr/bin/env bash
# Both services run a copy of this file from outside the checkout.
exec "$SRC/bitwring/scripts/oss-fuzz/build.sh"
