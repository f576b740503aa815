#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/base/platform.hpp"

namespace feelbench {

/// Writes beside `path` and replaces it on `commit`, so only a complete file takes its place.
/// Symbolic links, hard links and permissions are kept, and a read-only file is refused.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();
  /// Replaces all of the files or, if one fails, none.
  static void commit_all(std::span<OutputFile* const> files);

 private:
  void check(std::error_code error) const;
  void close();
  void back_up();
  [[nodiscard]] std::error_code install(const std::string& source) const;
  /// Undoes `install`, or else says where the earlier contents are.
  std::string roll_back();

  std::string path_;
  std::string target_;     ///< The path with links followed; empty for a pipe or a device.
  std::string temporary_;  ///< Holds the new contents.
  std::string backup_;     ///< Holds the earlier contents during a commit that may be undone.
  bool existed_ = false;
  bool hard_linked_ = false;
  platform::File file_;
};

struct FileText {
  std::string path;
  std::string text;
};

/// Writes all of the files or, if one fails, none.
void write_files(const std::vector<FileText>& files);

/// Fails if `path` is a file that is marked read-only, or that this user may not change. Renaming
/// another file over it would heed neither.
void check_writable(const std::string& path);

}  // namespace feelbench
