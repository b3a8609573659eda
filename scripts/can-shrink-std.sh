#!/usr/bin/env bash
# Succeeds if this Rust can rebuild its standard library for size. The options for that are
# unstable, so only the release that they are tested on qualifies.
[[ $(rustc --version) == "rustc 1.96."* && -d $(rustc --print sysroot)/lib/rustlib/src ]]
