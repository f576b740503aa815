#include "feelbench/sweep/checkpoint.hpp"

#include <cerrno>
#include <filesystem>

#include "feelbench/base/files.hpp"
#include "feelbench/base/text.hpp"

// The file has two lines of JSON: the fingerprint, and [rows, hash], which is rewritten in place.

namespace feelbench {

Checkpoint::Checkpoint(const std::string& table) : table_(table) {
  const std::filesystem::path named = platform::to_path(table);
  path_ =
      platform::to_text(named.parent_path() / ".") + platform::to_text(named.filename()) + ".sweep";
  // No mode both creates a file and leaves an existing one to be rewritten in place.
  if (platform::open_file(path_, "ab")) file_ = platform::open_file(path_, "r+b");
  if (!file_) fail_to_write();
  if (!platform::try_lock(file_.get(), path_))
    fail(Place::in(table), "another sweep is writing this table; wait for it, or name another");
}

Checkpoint::~Checkpoint() {
  if (!read()) platform::remove_file(path_.c_str());
  platform::unlock(file_.get());
}

void Checkpoint::fail_to_write() const {
  fail({}, "cannot write {}: {}", table_, std::generic_category().message(errno));
}

std::optional<Checkpoint::Contents> Checkpoint::read() const try {
  const std::string text = read_text(path_);
  const std::vector<std::string_view> lines = split_lines(text);
  if (lines.size() < 2) return std::nullopt;
  const Json progress = Json::parse(lines[1], path_);
  if (progress.items().size() != 2) return std::nullopt;
  return Contents{Json::parse(lines[0], path_), progress.items()[0].integer(),
                  progress.items()[1].text()};
} catch (const Error&) {
  return std::nullopt;
}

void Checkpoint::write_at(std::size_t offset, const std::string& text) {
  if (std::fseek(file_.get(), static_cast<long>(offset), SEEK_SET) != 0 ||
      std::fputs(text.c_str(), file_.get()) < 0 || std::fflush(file_.get()) != 0)
    fail_to_write();
}

void Checkpoint::begin(const Json& fingerprint) {
  std::error_code error;
  resize_file(platform::to_path(path_), 0, error);
  if (error) fail({}, "cannot write {}: {}", table_, error.message());
  const std::string line = fingerprint.dump() + "\n";
  write_at(0, line);
  progress_offset_ = line.size();
  note_rows(0, 0);
}

void Checkpoint::note_rows(std::int64_t rows, std::uint64_t hash) {
  write_at(progress_offset_, fmt::format("[{:12}, \"{:016x}\"]\n", rows, hash));
}

}  // namespace feelbench
