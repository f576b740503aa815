#include "feelbench/base/platform.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <tuple>
#include <utility>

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
#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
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

std::string module_path() {
  HMODULE module = nullptr;
  GetModuleHandleExW(
      GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
      reinterpret_cast<LPCWSTR>(&module_path), &module);
  std::wstring name(32768, L'\0');
  name.resize(GetModuleFileNameW(module, name.data(), static_cast<DWORD>(name.size())));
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

std::string file_stamp(const std::string& path) {
  const HANDLE file = CreateFileW(to_path(path).c_str(), FILE_READ_ATTRIBUTES,
                                  FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                  OPEN_EXISTING, 0, nullptr);
  if (file == INVALID_HANDLE_VALUE) return {};
  FILE_BASIC_INFO times{};
  LARGE_INTEGER size{};
  GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
  GetFileSizeEx(file, &size);
  CloseHandle(file);
  return std::to_string(size.QuadPart) + "-" + std::to_string(times.ChangeTime.QuadPart);
}

std::string environment(const std::string& name) {
  const wchar_t* value = _wgetenv(to_path(name).c_str());
  return value == nullptr ? "" : to_text(value);
}

std::string cache_folder() { return environment("LOCALAPPDATA"); }

std::string find_program(const std::string& name) {
  std::wstring found(32768, L'\0');
  found.resize(SearchPathW(nullptr, to_path(name).c_str(), L".exe",
                           static_cast<DWORD>(found.size()), found.data(), nullptr));
  return to_text(found);
}

struct ChildProcess::Handles {
  ~Handles() {
    for (const HANDLE handle : {job, process, input, output}) {
      if (handle != nullptr) CloseHandle(handle);
    }
  }
  HANDLE job = nullptr;  ///< Closing it ends every process in it.
  HANDLE process = nullptr;
  HANDLE input = nullptr;
  HANDLE output = nullptr;
};

ChildProcess::ChildProcess(const std::vector<std::string>& command,
                           const std::map<std::string, std::string>& variables)
    : handles_(std::make_unique<Handles>()) {
  std::wstring line;
  for (const std::string& word : command) line += quoted_argument(word) + L' ';
  std::wstring block;
  for (const auto& [name, value] : variables)
    block += to_path(name + "=" + value).wstring() + L'\0';
  wchar_t* inherited = GetEnvironmentStringsW();
  for (const wchar_t* entry = inherited; *entry != 0; entry += wcslen(entry) + 1) {
    const std::wstring text = entry;
    if (!variables.contains(to_text(text.substr(0, text.find(L'='))))) block += text + L'\0';
  }
  FreeEnvironmentStringsW(inherited);

  // Another thread's child must not inherit these pipes.
  static std::mutex spawning;
  const std::scoped_lock lock(spawning);
  STARTUPINFOW startup{.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES};
  CreatePipe(&startup.hStdInput, &handles_->input, nullptr, 0);
  CreatePipe(&handles_->output, &startup.hStdOutput, nullptr, 1 << 16);
  startup.hStdError = startup.hStdOutput;
  for (const HANDLE end : {startup.hStdInput, startup.hStdOutput})
    SetHandleInformation(end, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  PROCESS_INFORMATION made{};
  const bool started =
      CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE,
                     CREATE_SUSPENDED | CREATE_NO_WINDOW | CREATE_UNICODE_ENVIRONMENT, block.data(),
                     nullptr, &startup, &made) != 0;
  const auto cause = static_cast<int>(GetLastError());
  CloseHandle(startup.hStdInput);
  CloseHandle(startup.hStdOutput);
  if (!started) throw std::system_error(cause, std::system_category());
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  handles_->job = CreateJobObjectW(nullptr, nullptr);
  SetInformationJobObject(handles_->job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  AssignProcessToJobObject(handles_->job, handles_->process = made.hProcess);
  ResumeThread(made.hThread);
  CloseHandle(made.hThread);
}

ChildProcess::~ChildProcess() { finish(); }

void ChildProcess::write(std::string_view bytes) {
  DWORD written = 0;
  WriteFile(handles_->input, bytes.data(), static_cast<DWORD>(bytes.size()), &written, nullptr);
}

// An anonymous pipe cannot be waited on.
bool ChildProcess::read(std::string& out, std::chrono::milliseconds patience) {
  const auto end = std::chrono::steady_clock::now() + patience;
  DWORD count = 0;
  while (PeekNamedPipe(handles_->output, nullptr, 0, nullptr, &count, nullptr) != 0) {
    if (count > 0) {
      std::string bytes(count, '\0');
      ReadFile(handles_->output, bytes.data(), count, &count, nullptr);
      out.append(bytes, 0, count);
    }
    if (count > 0 || std::chrono::steady_clock::now() >= end) return true;
    Sleep(1);
  }
  return false;
}

// It has no console to take the key from.
void ChildProcess::interrupt() {}

int ChildProcess::finish() {
  TerminateJobObject(handles_->job, 1);
  WaitForSingleObject(handles_->process, INFINITE);
  DWORD status = 0;
  GetExitCodeProcess(handles_->process, &status);
  return static_cast<int>(status);
}

void end_by_signal(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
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

/// The process groups of the living `ChildProcess`es, in a form that a signal handler can read.
std::array<std::atomic<pid_t>, 1024> child_groups;

void end_group(pid_t group) {
  kill(-group, SIGKILL);
  while (waitpid(-group, nullptr, 0) > 0 || errno == EINTR) {
  }
}

struct Pipe {
  Pipe() {
    if (pipe(ends.data()) != 0) throw std::system_error(errno, std::generic_category());
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    for (const int end : ends) close(end);
  }
  std::array<int, 2> ends{-1, -1};  ///< To read from, and to write to.
};

/// In the process group `group`, or a new one if that is 0. With no `output` it prints nowhere.
pid_t spawn_in_group(std::vector<std::string> words, std::vector<std::string> variables,
                     pid_t group, int input, int output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  if (output < 0) {
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  } else {
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  }
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGINT);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setpgroup(&attributes, group);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t child = 0;
  const int cause = posix_spawnp(&child, words[0].c_str(), &actions, &attributes,
                                 pointers_to(words).data(), pointers_to(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (cause != 0) throw std::system_error(cause, std::generic_category());
  return child;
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

std::string module_path() {
  // For a program, dladdr gives only the name by which it was started.
  Dl_info info{};
  const bool is_library = dladdr(reinterpret_cast<void*>(&module_path), &info) != 0 &&
                          std::string_view(info.dli_fname).ends_with(".so");
  return is_library ? info.dli_fname : program_path();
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

std::string file_stamp(const std::string& path) {
  struct stat file {};
  if (stat(path.c_str(), &file) != 0) return {};
#ifdef __APPLE__
  const timespec changed = file.st_ctimespec;
#else
  const timespec changed = file.st_ctim;
#endif
  return std::to_string(file.st_size) + "-" + std::to_string(file.st_ino) + "-" +
         std::to_string(changed.tv_sec) + "." + std::to_string(changed.tv_nsec);
}

std::string environment(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? "" : value;
}

std::string cache_folder() {
  const std::string home = environment("HOME");
#ifdef __APPLE__
  return home.empty() ? "" : home + "/Library/Caches";
#else
  const std::string chosen = environment("XDG_CACHE_HOME");
  return !chosen.empty() || home.empty() ? chosen : home + "/.cache";
#endif
}

std::string find_program(const std::string& name) {
  const std::string folders = environment("PATH") + ":";
  for (std::size_t begin = 0, end = 0; begin < folders.size(); begin = end + 1) {
    end = folders.find(':', begin);
    std::string path = folders.substr(begin, end - begin) + "/" + name;
    std::error_code absent;
    if (access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path, absent))
      return path;
  }
  return {};
}

struct ChildProcess::Handles {
  ~Handles() {
    // A forked copy of this process has no say over the original's children.
    if (group == 0 || owner != getpid()) return;
    for (std::atomic<pid_t>& place : child_groups) {
      if (pid_t own = group; place.compare_exchange_strong(own, 0)) break;
    }
    end_group(group);
  }

  Pipe lifeline;
  /// Both ends stay open here, so that writing to a dead child raises no SIGPIPE.
  Pipe input;
  Pipe output;
  pid_t owner = getpid();
  pid_t group = 0;
  pid_t child = 0;
  int status = 0;
};

ChildProcess::ChildProcess(const std::vector<std::string>& command,
                           const std::map<std::string, std::string>& variables) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!variables.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : variables) entries.push_back(name + "=" + value);

  // Another thread's child must not inherit these pipes before they are marked.
  static std::mutex spawning;
  const std::scoped_lock lock(spawning);
  handles_ = std::make_unique<Handles>();
  Handles& own = *handles_;
  // The lifeline closes when this process ends in any way, and the shell then kills its group.
  own.group = spawn_in_group({"/bin/sh", "-c", "read line; kill -s KILL 0"}, {}, 0,
                             own.lifeline.ends[0], -1);
  for (std::atomic<pid_t>& place : child_groups) {
    if (pid_t vacant = 0; place.compare_exchange_strong(vacant, own.group)) break;
  }
  own.child = spawn_in_group(command, entries, own.group, own.input.ends[0], own.output.ends[1]);
  close(std::exchange(own.output.ends[1], -1));
}

ChildProcess::~ChildProcess() = default;

void ChildProcess::write(std::string_view bytes) {
  std::ignore = ::write(handles_->input.ends[1], bytes.data(), bytes.size());
}

bool ChildProcess::read(std::string& out, std::chrono::milliseconds patience) {
  pollfd watched{handles_->output.ends[0], POLLIN, 0};
  if (poll(&watched, 1, static_cast<int>(patience.count())) <= 0) return true;
  std::array<char, 1 << 14> bytes{};
  const ssize_t count = ::read(watched.fd, bytes.data(), bytes.size());
  if (count > 0) out.append(bytes.data(), static_cast<std::size_t>(count));
  return count > 0 || (count < 0 && errno == EINTR);
}

void ChildProcess::interrupt() {
  if (handles_->child != 0) kill(handles_->child, SIGINT);
}

int ChildProcess::finish() {
  Handles& own = *handles_;
  if (const pid_t child = std::exchange(own.child, 0); child != 0) {
    kill(child, SIGKILL);
    while (waitpid(child, &own.status, 0) < 0 && errno == EINTR) {
    }
  }
  return WIFSIGNALED(own.status) ? -WTERMSIG(own.status) : WEXITSTATUS(own.status);
}

void end_by_signal(int signal) {
  for (std::atomic<pid_t>& place : child_groups) {
    if (const pid_t group = place.exchange(0); group != 0) end_group(group);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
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
