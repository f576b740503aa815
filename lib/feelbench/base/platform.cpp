#include "feelbench/base/platform.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <tuple>

#ifdef _WIN32
#define NOMINMAX
#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <windows.h>
// This one needs windows.h first.
#include <shellapi.h>
#else
#include <spawn.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-redundant-declaration): only glibc declares it.
extern char** environ;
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
/// Locked bytes cannot be read by others, so a lock is on one far past the file's end.
constexpr DWORD kLockOffsetHigh = 0x7FFFFFFF;

HANDLE handle_of(std::FILE* file) {
  return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file)));
}

/// A Windows program gets one line of text, which its C runtime splits again. Backslashes are
/// special only before a quote.
std::wstring quoted_argument(const std::string& argument) {
  std::wstring quoted = L"\"";
  std::size_t backslashes = 0;
  for (const wchar_t letter : to_path(argument).wstring()) {
    if (letter == L'"') quoted.append(backslashes + 1, L'\\');
    backslashes = letter == L'\\' ? backslashes + 1 : 0;
    quoted += letter;
  }
  return quoted.append(backslashes, L'\\') + L'"';
}

/// The program's exit status.
int spawn_and_wait(const std::vector<std::string>& command, std::error_code& cause) {
  std::vector<std::wstring> words;
  std::vector<const wchar_t*> pointers;
  for (const std::string& word : command) words.push_back(quoted_argument(word));
  for (const std::wstring& word : words) pointers.push_back(word.c_str());
  pointers.push_back(nullptr);
  errno = 0;
  const std::intptr_t status = _wspawnvp(_P_WAIT, to_path(command[0]).c_str(), pointers.data());
  if (status == -1) cause = {errno, std::generic_category()};
  return static_cast<int>(status);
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
  OVERLAPPED place{};
  place.OffsetHigh = kLockOffsetHigh;
  return LockFileEx(handle_of(file), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                    &place) != 0;
}

void unlock(std::FILE* file) { UnlockFile(handle_of(file), 0, kLockOffsetHigh, 1, 0); }

std::int64_t process_id() { return GetCurrentProcessId(); }

std::string program_path() {
  std::wstring name(32768, L'\0');
  name.resize(GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size())));
  return to_text(name);
}

std::vector<std::string> program_arguments(int count, char** /*arguments*/) {
  wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> words;
  for (int i = 1; i < count; ++i) {
    const std::u8string word = std::filesystem::path(wide[i]).u8string();
    words.emplace_back(word.begin(), word.end());
  }
  LocalFree(wide);
  return words;
}

bool is_terminal(std::FILE* stream) { return _isatty(_fileno(stream)) != 0; }

void prepare_output() {
  std::ignore = _setmode(_fileno(stdout), _O_BINARY);
  SetConsoleOutputCP(CP_UTF8);
}

// Windows cannot replace a process, so this one waits, and leaves Ctrl-C to the other.
std::error_code become_program(const std::vector<std::string>& command) {
  std::signal(SIGINT, SIG_IGN);
  std::error_code cause;
  const int status = spawn_and_wait(command, cause);
  if (!cause) std::exit(status);
  return cause;
}

bool run_program(const std::vector<std::string>& command, std::error_code& cause) {
  const int output = _dup(_fileno(stdout));
  std::ignore = _dup2(_fileno(stderr), _fileno(stdout));
  const int status = spawn_and_wait(command, cause);
  std::ignore = _dup2(output, _fileno(stdout));
  _close(output);
  return status == 0;
}

// Windows has no signal masks.
struct StopSignalBlock::Mask {};
StopSignalBlock::StopSignalBlock() = default;
StopSignalBlock::~StopSignalBlock() = default;

#else

namespace {

constexpr std::array kStopSignals{SIGINT, SIGTERM, SIGHUP};

/// Ends with a null pointer, as `exec` wants.
std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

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

void unlock(std::FILE* file) { flock(fileno(file), LOCK_UN); }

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

std::vector<std::string> program_arguments(int count, char** arguments) {
  return {arguments + (count > 0 ? 1 : 0), arguments + count};
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

void prepare_output() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

std::error_code become_program(const std::vector<std::string>& command) {
  std::vector<std::string> words = command;
  execvp(words[0].c_str(), pointers_to(words).data());
  return {errno, std::generic_category()};
}

bool run_program(const std::vector<std::string>& command, std::error_code& cause) {
  std::vector<std::string> words = command;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t child = 0;
  cause = {
      posix_spawnp(&child, words[0].c_str(), &actions, nullptr, pointers_to(words).data(), environ),
      std::generic_category()};
  posix_spawn_file_actions_destroy(&actions);
  int status = -1;
  if (!cause) waitpid(child, &status, 0);
  return status == 0;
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
