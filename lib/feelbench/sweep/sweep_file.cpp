#include "feelbench/sweep/sweep_file.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <utility>

#include "feelbench/base/own_files.hpp"

namespace feelbench {
namespace {

void check_table_path(const std::string& path, const Sweep& sweep) {
  // A device or a pipe has no extension.
  const std::string extension = extension_of(path);
  if (extension != ".csv" && !extension.empty())
    fail(Place::in(path), "a sweep's table is written as .csv");
  check_not_read_from(*sweep.spec().files(), path);
  check_not_read_only(path);
}

bool holds_table(const std::string& path) {
  std::error_code absent;
  return std::filesystem::is_regular_file(path, absent) &&
         std::filesystem::file_size(path, absent) > 0;
}

/// Through a link, it is the linked file that is replaced.
std::string real_table(const std::string& path) {
  return holds_table(path) ? std::filesystem::canonical(path).string() : path;
}

std::string partial_table(const std::string& path) { return real_table(path) + ".partial"; }

[[noreturn]] void refuse_to_resume(const std::string& path, std::int64_t line,
                                   std::string_view cause) {
  fail(Place::in(path, static_cast<int>(line)),
       "cannot resume: {}; repeat the sweep exactly as it was begun, or start afresh", cause);
}

/// Reads a line that has its ending. One without was cut short as it was written.
bool read_whole_line(std::istream& file, std::string& line) {
  if (!std::getline(file, line) || file.eof()) return false;
  line += '\n';
  return true;
}

void check_same_result(const std::string& path, const Sweep& sweep, std::int64_t run,
                       std::string_view line) {
  sweep.run(run, run + 1, 1, [&](std::string_view again) {
    if (!again.empty() && again != line)
      refuse_to_resume(path, run + 2, "the scenario no longer gives this row");
  });
}

/// The length of the part of a table that can be kept.
std::uintmax_t read_finished_rows(const std::string& path, const Sweep& sweep,
                                  FunctionRef<void(std::string_view)> kept) {
  std::ifstream file(path, std::ios::binary);
  if (!file) fail({}, "cannot read {}: {}", path, std::generic_category().message(errno));
  std::string line;
  const bool whole = read_whole_line(file, line);
  if (!sweep.header().starts_with(line))
    refuse_to_resume(path, 1, "the table has other columns than this sweep");
  if (!whole) return 0;

  std::uintmax_t bytes = line.size();
  std::int64_t last_good = -1;
  std::string last_good_line;
  for (std::int64_t run = 0; read_whole_line(file, line); ++run) {
    const auto row = sweep.decode(run, std::string_view(line).substr(0, line.size() - 1));
    if (!row) refuse_to_resume(path, run + 2, "this row is not of this sweep");
    // An error's text depends on how the scenario's path was spelt, so those are not compared.
    if (row->error.empty()) {
      if (last_good < 0) check_same_result(path, sweep, run, line);
      last_good = run;
      last_good_line = line;
    }
    bytes += line.size();
    kept(line);
  }
  if (file.bad()) fail({}, "cannot read {}: {}", path, std::generic_category().message(errno));
  if (last_good > 0) check_same_result(path, sweep, last_good, last_good_line);
  return bytes;
}

}  // namespace

SweepFile::SweepFile(std::string path, const Sweep& sweep)
    : path_(std::move(path)), growing_(path_), missing_lines_(sweep.plan().runs() + 1) {
  check_table_path(path_, sweep);
  // Another sweep's unfinished rows would later be taken for this one's.
  std::error_code absent;
  std::filesystem::remove(partial_table(path_), absent);
  if (holds_table(path_)) growing_ = partial_table(path_);
  open(sweep, 0);
}

SweepFile::SweepFile(std::string path, const Sweep& sweep, FunctionRef<void(std::string_view)> kept)
    : path_(std::move(path)), growing_(path_), missing_lines_(sweep.plan().runs() + 1) {
  check_table_path(path_, sweep);
  if (holds_table(path_) && holds_table(partial_table(path_))) growing_ = partial_table(path_);
  const auto count = [&](std::string_view line) {
    --missing_lines_;
    kept(line);
  };
  open(sweep, holds_table(growing_) ? read_finished_rows(growing_, sweep, count) : 0);
}

void SweepFile::open(const Sweep& sweep, std::uintmax_t kept_bytes) {
  if (kept_bytes > 0) {
    std::error_code error;
    std::filesystem::resize_file(growing_, kept_bytes, error);
    if (error) fail({}, "cannot write {}: {}", path_, error.message());
    --missing_lines_;
  }
  file_.open(growing_, std::ios::binary | (kept_bytes == 0 ? std::ios::trunc : std::ios::app));
  if (file_ && growing_ != path_) {
    std::error_code unsupported;
    std::filesystem::permissions(growing_, std::filesystem::status(path_).permissions(),
                                 unsupported);
  }
  append(kept_bytes == 0 ? sweep.header() : "");
}

void SweepFile::append(std::string_view lines) {
  if (!(file_ << lines << std::flush))
    fail({}, "cannot write {}: {}", path_, std::generic_category().message(errno));
  missing_lines_ -= std::count(lines.begin(), lines.end(), '\n');
  if (missing_lines_ > 0 || growing_ == path_) return;
  file_.close();
  std::error_code error;
  std::filesystem::rename(std::exchange(growing_, path_), real_table(path_), error);
  if (error) fail({}, "cannot write {}: {}", path_, error.message());
}

}  // namespace feelbench
