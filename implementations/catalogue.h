// Every implementation that a command could use, each started when it is first needed.
#pragma once

#include "implementations/entry.h"

#include <deque>
#include <map>

namespace bitwring::implementations {

/// For one thread. What a fork starts is the fork's own. Any call may throw `CouldNotRun`.
class Catalogue {
public:
  /// Without a `workFolder`, commands get theirs in the cache.
  Catalogue(Configuration configuration, OpenOptions how);

  /// `linked`, the configured ones, and the installed ones from the oldest.
  const std::deque<Entry> &entries();
  const oracle::Implementation &named(const std::string &name);

  /// The installed LLVM of this release, or else the nearest other than `subject`, the older first. May give null.
  const oracle::Implementation *witness(records::Release release, const oracle::Implementation *subject = nullptr);
  /// The newest installed LLVM that is no newer than this, or null.
  const oracle::Implementation *newestUpTo(records::Release release);

private:
  std::deque<Entry> all;
  bool mayDiscover;
  OpenOptions options;
  std::map<std::string, std::unique_ptr<oracle::Implementation>> opened;
};

} // namespace bitwring::implementations
