// The two options of LLVM's reader that are settings of the whole process.
#pragma once

namespace bitwring::oracle {

/// Sets them for as long as it lives.
class ReaderOptions {
public:
  enum Which {
    /// What `opt` and the linkers do. The reader verifies a module that has debug info, ends the process if that
    /// fails, and strips what is broken or old. Importing reads types as declarations.
    Defaults,
    /// The module comes back as the records have it, however broken, and importing keeps the definitions of types.
    AsWritten,
  };

  explicit ReaderOptions(Which which);
  ReaderOptions(const ReaderOptions &) = delete;
  ReaderOptions &operator=(const ReaderOptions &) = delete;
  ~ReaderOptions();

private:
  bool before[2];
};

} // namespace bitwring::oracle
