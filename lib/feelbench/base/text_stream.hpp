#pragma once

#include <string>

#include "feelbench/base/error.hpp"
#include "feelbench/base/platform.hpp"

namespace feelbench {

/// A UTF-8 file of any size, read a block at a time, less any byte-order mark.
class TextStream {
 public:
  /// `named_at` is where the path was written.
  explicit TextStream(std::string path, Place named_at = {});

  /// Appends the next block; false at the end.
  bool append_to(std::string& text);
  /// Likewise, but takes the bytes as they are.
  bool append_bytes_to(std::string& bytes);
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  [[noreturn]] void fail_to_read() const;

  std::string path_;
  Place named_at_;
  platform::File file_;
  bool at_start_ = true;
};

}  // namespace feelbench
