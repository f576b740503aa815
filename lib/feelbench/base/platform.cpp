#include "feelbench/base/platform.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <tuple>

#ifdef _WIN32
#define NOMINMAX
#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#else
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#endif
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace feelbench::platform {

std::filesystem::path to_path(std::string_view utf8) {
  return std::u8string(utf8.begin(), utf8.end());
}

std::string to_text(const std::filesystem::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

void FileCloser::operator()(std::FILE* file) const { std::fclose(file); }

void end_by_signal(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

#ifdef _WIN32

namespace {

constexpr std::array kStopSignals{SIGINT, SIGTERM, SIGBREAK};

HANDLE handle_of(std::FILE* file) {
  return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file)));
}

}  // namespace

File open_file(const std::string& path, std::string_view mode) {
  return File(_wfopen(to_path(path).c_str(), to_path(std::string(mode) + "N").c_str()));
}

bool flush_to_disk(std::FILE* file) {
  return std::fflush(file) == 0 && _commit(_fileno(file)) == 0;
}

std::error_code replace_file(const std::string& from, const std::string& to) {
  if (MoveFileExW(to_path(from).c_str(), to_path(to).c_str(),
                  MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0)
    return {};
  return {static_cast<int>(GetLastError()), std::system_category()};
}

// Windows runs handlers on a thread of their own, where it is safe to allocate.
void remove_file(const char* path) { _wremove(to_path(path).c_str()); }

bool may_write(const std::string& path) {
  constexpr int kWrite = 2;
  return _waccess(to_path(path).c_str(), kWrite) == 0;
}

// A new file inherits its folder's access list, as the one that it replaces did.
void copy_permissions(const std::string& /*from*/, std::FILE* /*to*/) {}

// An open file cannot be removed here, so `path` still names it.
bool try_lock(std::FILE* file, const std::string& /*path*/) {
  // Locked bytes cannot be read by others, so the lock is on one far past the end.
  OVERLAPPED place{};
  place.OffsetHigh = 0x7FFFFFFF;
  return LockFileEx(handle_of(file), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                    &place) != 0;
}

std::int64_t process_id() { return GetCurrentProcessId(); }

std::string program_path() {
  std::wstring name(32768, L'\0');
  name.resize(GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size())));
  return to_text(name);
}

bool is_terminal(std::FILE* stream) { return _isatty(_fileno(stream)) != 0; }

void prepare_output() {
  std::ignore = _setmode(_fileno(stdout), _O_BINARY);
  SetConsoleOutputCP(CP_UTF8);
}

// Windows has no signal masks.
struct StopSignalBlock::Mask {};
StopSignalBlock::StopSignalBlock() = default;
StopSignalBlock::~StopSignalBlock() = default;

#else

namespace {

constexpr std::array kStopSignals{SIGINT, SIGTERM, SIGHUP};

}  // namespace

File open_file(const std::string& path, std::string_view mode) {
  return File(std::fopen(path.c_str(), (std::string(mode) + "e").c_str()));
}

bool flush_to_disk(std::FILE* file) { return std::fflush(file) == 0 && fsync(fileno(file)) == 0; }

std::error_code replace_file(const std::string& from, const std::string& to) {
  if (std::rename(from.c_str(), to.c_str()) == 0) return {};
  return {errno, std::generic_category()};
}

void remove_file(const char* path) { unlink(path); }

bool may_write(const std::string& path) { return access(path.c_str(), W_OK) == 0; }

void copy_permissions(const std::string& from, std::FILE* to) {
  struct stat original {};
  if (stat(from.c_str(), &original) != 0) return;
  if (fchown(fileno(to), original.st_uid, original.st_gid) != 0)
    std::ignore = fchown(fileno(to), static_cast<uid_t>(-1), original.st_gid);
  fchmod(fileno(to), original.st_mode & 07777U);
}

bool try_lock(std::FILE* file, const std::string& path) {
  // Any other error comes from a file system that has no locks, where nobody can hold one.
  if (flock(fileno(file), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return false;
  struct stat opened {};
  struct stat named {};
  return fstat(fileno(file), &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

std::int64_t process_id() { return getpid(); }

std::string program_path() {
  std::error_code unknown;
#ifdef __APPLE__
  std::array<char, 4096> name{};
  std::uint32_t size = name.size();
  if (_NSGetExecutablePath(name.data(), &size) != 0) return {};
  return to_text(std::filesystem::canonical(name.data(), unknown));
#else
  return to_text(std::filesystem::read_symlink("/proc/self/exe", unknown));
#endif
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

void prepare_output() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

struct StopSignalBlock::Mask {
  sigset_t signals;
};

StopSignalBlock::StopSignalBlock() : before_(std::make_unique<Mask>()) {
  sigset_t blocked;
  sigemptyset(&blocked);
  for (const int signal : kStopSignals) sigaddset(&blocked, signal);
  pthread_sigmask(SIG_BLOCK, &blocked, &before_->signals);
}

StopSignalBlock::~StopSignalBlock() { pthread_sigmask(SIG_SETMASK, &before_->signals, nullptr); }

#endif

void on_stop_signals(void (*handler)(int signal)) {
  for (const int signal : kStopSignals) {
    // `nohup`, and a shell that starts a background job, rely on ignored signals staying so.
    if (std::signal(signal, handler) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

}  // namespace feelbench::platform
