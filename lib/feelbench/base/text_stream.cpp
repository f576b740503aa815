#include "feelbench/base/text_stream.hpp"

#include <cerrno>
#include <utility>

namespace feelbench {

TextStream::TextStream(std::string path, Place named_at)
    : path_(std::move(path)), named_at_(std::move(named_at)) {
  // A command may be given a pipe, but one that a file names would be waited on for ever.
  if (std::error_code absent; named_at_.file && is_other(platform::to_path(path_), absent))
    fail(named_at_, "cannot read {}: it is a pipe or a device, not a file", path_);
  file_ = platform::open_file(path_, "rb");
  if (!file_) fail_to_read();
}

void TextStream::fail_to_read() const {
  fail(named_at_, "cannot read {}: {}", path_, std::generic_category().message(errno));
}

bool TextStream::append_bytes_to(std::string& bytes) {
  constexpr std::size_t kBlock = std::size_t{1} << 14;
  const std::size_t before = bytes.size();
  bytes.resize(before + kBlock);
  bytes.resize(before + std::fread(&bytes[before], 1, kBlock, file_.get()));
  if (std::ferror(file_.get()) != 0) fail_to_read();
  return bytes.size() > before;
}

bool TextStream::append_to(std::string& text) {
  std::string block;
  append_bytes_to(block);
  if (block.find('\0') != std::string::npos)
    fail(Place::in(path_), "this is not UTF-8 text (it may be UTF-16 or binary); save it as UTF-8");
  const bool has_mark = std::exchange(at_start_, false) && block.starts_with("\xEF\xBB\xBF");
  text.append(block, has_mark ? 3 : 0);
  return !block.empty();
}

}  // namespace feelbench
