#include "feelbench/base/output_file.hpp"

#include <array>
#include <cerrno>
#include <deque>
#include <random>
#include <set>
#include <utility>

#include "feelbench/base/files.hpp"
#include "feelbench/base/partial_files.hpp"

namespace feelbench {
namespace {

std::error_code last_error() { return {errno, std::generic_category()}; }

std::string unique_name_beside(const std::string& path, std::string_view ending) {
  return fmt::format("{}.{:08x}.{}", path, std::random_device()(), ending);
}

std::error_code copy_contents(const std::string& from, const std::string& to) {
  std::error_code error;
  std::filesystem::copy_file(platform::to_path(from), platform::to_path(to),
                             std::filesystem::copy_options::overwrite_existing, error);
  return error;
}

}  // namespace

void check_writable(const std::string& path) {
  using std::filesystem::perms;
  std::error_code absent;
  const std::filesystem::file_status status =
      std::filesystem::status(platform::to_path(path), absent);
  if (!is_regular_file(status)) return;
  constexpr perms kAnyWrite = perms::owner_write | perms::group_write | perms::others_write;
  if ((status.permissions() & kAnyWrite) == perms::none || !platform::may_write(path))
    fail({}, "cannot write {}: the file is read-only", path);
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  std::error_code absent;
  const std::filesystem::path named = platform::to_path(path_);
  const std::filesystem::file_status status = std::filesystem::status(named, absent);
  existed_ = exists(status);
  if (existed_ && !is_regular_file(status)) {
    // A pipe or a device cannot be replaced, and holds nothing to protect.
    file_ = platform::open_file(path_, "wb");
    if (!file_) check(last_error());
    return;
  }
  check_writable(path_);
  target_ = real_path(path_);
  hard_linked_ = existed_ && hard_link_count(named, absent) > 1;
  temporary_ = unique_name_beside(target_, "partial");
  file_ = platform::open_file(temporary_, "wbx");
  if (!file_) check(last_error());
  note_partial_file(temporary_.c_str());
  if (existed_) platform::copy_permissions(target_, file_.get());
}

OutputFile::~OutputFile() {
  file_.reset();
  for (const std::string* leftover : {&temporary_, &backup_}) {
    if (!leftover->empty()) platform::remove_file(leftover->c_str());
  }
  forget_partial_file(temporary_.c_str());
}

void OutputFile::check(std::error_code error) const {
  if (error) fail({}, "cannot write {}: {}", path_, error.message());
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) check(last_error());
}

void OutputFile::close() {
  if (!file_) return;
  // Otherwise a power cut could leave the earlier file's name on contents that never reached disk.
  if (existed_ && !target_.empty() && !platform::flush_to_disk(file_.get())) check(last_error());
  if (std::fclose(file_.release()) != 0) check(last_error());
}

void OutputFile::back_up() {
  if (!existed_) return;
  backup_ = unique_name_beside(target_, "backup");
  // A second name for the earlier file needs no room, but not every file system has them.
  std::error_code unsupported;
  if (!hard_linked_)
    create_hard_link(platform::to_path(target_), platform::to_path(backup_), unsupported);
  if (hard_linked_ || unsupported) check(copy_contents(target_, backup_));
}

std::error_code OutputFile::install(const std::string& source) const {
  // Renaming would leave the file's other names on the earlier contents.
  return hard_linked_ ? copy_contents(source, target_) : platform::replace_file(source, target_);
}

std::string OutputFile::roll_back() {
  if (!existed_) platform::remove_file(target_.c_str());
  if (backup_.empty() || !install(backup_)) return {};
  return fmt::format("; {} could not be put back, and its earlier contents are in {}", path_,
                     std::exchange(backup_, {}));
}

void OutputFile::commit() { commit_all(std::array{this}); }

void OutputFile::commit_all(std::span<OutputFile* const> files) {
  std::vector<OutputFile*> staged;
  std::set<std::string> targets;
  for (OutputFile* file : files) {
    file->close();
    if (file->target_.empty()) continue;
    if (!targets.insert(file->target_).second)
      fail({}, "cannot write {} twice, under two of its names", file->path_);
    staged.push_back(file);
  }
  const platform::StopSignalBlock uninterrupted;
  for (OutputFile* file : staged) {
    // The last rename either happens or does not, so it needs no way back.
    if (file != staged.back() || file->hard_linked_) file->back_up();
  }
  for (auto file = staged.begin(); file != staged.end(); ++file) {
    const std::error_code error = (*file)->install((*file)->temporary_);
    if (!error) continue;
    std::string notes = (*file)->hard_linked_ ? (*file)->roll_back() : "";
    for (auto done = staged.begin(); done != file; ++done) notes += (*done)->roll_back();
    fail({}, "cannot write {}: {}{}", (*file)->path_, error.message(), notes);
  }
  for (OutputFile* file : staged) {
    if (!file->backup_.empty()) platform::remove_file(std::exchange(file->backup_, {}).c_str());
  }
}

void write_files(const std::vector<FileText>& files) {
  // There may be more files than a signal handler can be told of.
  const platform::StopSignalBlock uninterrupted;
  std::deque<OutputFile> outputs;
  std::vector<OutputFile*> all;
  for (const auto& [path, text] : files) {
    all.push_back(&outputs.emplace_back(path));
    all.back()->write(text);
  }
  OutputFile::commit_all(all);
}

void write_text(const std::string& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

}  // namespace feelbench
