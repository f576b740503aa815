#include "feelbench/sweep/sweep_file.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <utility>

#include "feelbench/scenario/overwrite.hpp"

namespace feelbench {
namespace {

bool holds_table(const std::string& path) {
  std::error_code absent;
  return is_regular_file(platform::to_path(path), absent) &&
         file_size(platform::to_path(path), absent) > 0;
}

[[noreturn]] void refuse_to_resume(const Place& place, std::string_view cause) {
  fail(place, "cannot resume: {}; repeat the sweep exactly as it was begun, or start afresh",
       cause);
}

/// The whole rows of an earlier table, each checked to have the values of its run.
class StoredRows {
 public:
  StoredRows(const std::string& path, const Sweep& sweep)
      : path_(path), sweep_(sweep), file_(platform::to_path(path), std::ios::binary) {
    if (!file_) fail_to_read();
    read_line();
    if (!sweep.header().starts_with(line))
      refuse_to_resume(Place::in(path, 1), "the table has other columns than this sweep");
  }

  bool next() {
    if (!read_line()) return false;
    ++run;
    failed = !decode(line).error.empty();
    return true;
  }

  /// Fails unless `again`, a new line of the same run, says the same.
  void check_same(std::string_view again) const {
    // An error's text depends on how the scenario's path was spelt.
    if (again != line && (!failed || decode(again).error.empty()))
      refuse_to_resume(place(), "the scenario no longer gives this row");
  }

  std::string line;  ///< With its ending.
  std::int64_t run = -1;
  bool failed = false;
  std::uintmax_t bytes = 0;  ///< Up to the line's end.

 private:
  [[nodiscard]] Place place() const { return Place::in(path_, static_cast<int>(run + 2)); }

  [[nodiscard]] SweepRow decode(std::string_view text) const {
    std::optional<SweepRow> row = sweep_.decode(run, text.substr(0, text.size() - 1));
    if (!row) refuse_to_resume(place(), "this row is not of this sweep");
    return std::move(*row);
  }

  [[noreturn]] void fail_to_read() const {
    fail({}, "cannot read {}: {}", path_, std::generic_category().message(errno));
  }

  /// A line without its ending was cut short as it was written.
  bool read_line() {
    std::getline(file_, line);
    if (file_.bad()) fail_to_read();
    if (file_.eof()) return false;
    line += '\n';
    bytes += line.size();
    return true;
  }

  std::string path_;
  const Sweep& sweep_;
  std::ifstream file_;
};

/// Calls `take` for each line, with its ending.
void for_each_row(std::string_view lines, FunctionRef<void(std::string_view)> take) {
  while (const std::size_t length = lines.find('\n') + 1) {
    take(lines.substr(0, length));
    lines.remove_prefix(length);
  }
}

}  // namespace

SweepFile::SweepFile(std::string path, const Sweep& sweep, bool force)
    : sweep_(sweep), path_(std::move(path)), growing_(path_) {
  // A device or a pipe has no extension.
  const std::string extension = extension_of(path_);
  if (extension != ".csv" && !extension.empty())
    fail(Place::in(path_), "a sweep's table is written as .csv");
  std::error_code absent;
  const std::filesystem::file_status status =
      std::filesystem::status(platform::to_path(path_), absent);
  if (exists(status) && !is_regular_file(status)) return;
  check_may_replace(path_, force, sweep.spec().files().get());
  target_ = is_symlink(platform::to_path(path_), absent) ? real_path(path_) : path_;
  checkpoint_.emplace(target_);
}

void SweepFile::start() {
  if (checkpoint_) {
    // Another sweep's unfinished rows would later be taken for this one's.
    const std::string partial = target_ + ".partial";
    platform::remove_file(partial.c_str());
    if (holds_table(target_)) growing_ = partial;
  }
  open(0);
}

void SweepFile::resume(std::int64_t threads, FunctionRef<void(std::string_view)> kept) {
  if (!checkpoint_ || !holds_table(target_)) return start();
  if (holds_table(target_ + ".partial")) growing_ = target_ + ".partial";
  const std::optional<Checkpoint::Contents> earlier = checkpoint_->read();

  std::int64_t vouched = 0;
  StoredRows rows(growing_, sweep_);
  while (rows.next()) {
    count_row(rows.line);
    if (earlier && earlier->rows == rows_ &&
        earlier->hash == fmt::format("{:016x}", hasher_.value()))
      vouched = rows_;
  }
  if (earlier && rows_ > 0) {
    if (const auto changed = sweep_.fingerprint().changed_since(earlier->fingerprint))
      refuse_to_resume(Place::in(growing_), *changed + " has changed since these rows were made");
  }

  // The last row is always run again, which catches a rebuilt program of the same version.
  const std::int64_t first = std::max<std::int64_t>(std::min(vouched, rows_ - 1), 0);
  StoredRows doubted(growing_, sweep_);
  while (doubted.run + 1 < first && doubted.next()) {
  }
  sweep_.run(first, rows_, threads, [&](std::string_view lines) {
    kept({});
    for_each_row(lines, [&](std::string_view again) {
      doubted.next();
      doubted.check_same(again);
    });
  });

  for (StoredRows again(growing_, sweep_); again.next();) kept(again.line);
  open(rows.bytes);
}

void SweepFile::open(std::uintmax_t kept_bytes) {
  if (checkpoint_) checkpoint_->begin(sweep_.fingerprint().to_json());
  if (kept_bytes > 0) {
    std::error_code error;
    resize_file(platform::to_path(growing_), kept_bytes, error);
    if (error) fail({}, "cannot write {}: {}", path_, error.message());
  }
  file_ = platform::open_file(growing_, kept_bytes == 0 ? "wb" : "ab");
  if (file_ && growing_ != path_) platform::copy_permissions(target_, file_.get());
  write(kept_bytes == 0 ? sweep_.header() : "");
  append({});
}

void SweepFile::write(std::string_view text) {
  if (!file_ || (!text.empty() && std::fwrite(text.data(), text.size(), 1, file_.get()) != 1) ||
      std::fflush(file_.get()) != 0)
    fail({}, "cannot write {}: {}", path_, std::generic_category().message(errno));
}

void SweepFile::count_row(std::string_view line) {
  ++rows_;
  hasher_.add(line);
}

void SweepFile::append(std::string_view lines) {
  if (!file_) return;
  write(lines);
  for_each_row(lines, [&](std::string_view line) { count_row(line); });
  if (checkpoint_) checkpoint_->note_rows(rows_, hasher_.value());
  if (rows_ < sweep_.plan().runs() || growing_ == path_) return;
  if (!platform::flush_to_disk(file_.get()))
    fail({}, "cannot write {}: {}", path_, std::generic_category().message(errno));
  file_.reset();
  if (const std::error_code error = platform::replace_file(std::exchange(growing_, path_), target_))
    fail({}, "cannot write {}: {}", path_, error.message());
}

}  // namespace feelbench
