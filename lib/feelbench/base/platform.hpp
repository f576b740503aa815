#pragma once

// Every call to the operating system that standard C++ lacks. No other file includes a POSIX or a
// Windows header. Paths are UTF-8.

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace feelbench::platform {

// Files

/// `std::filesystem` would take a plain string in the local code page on Windows.
std::filesystem::path to_path(std::string_view utf8);
/// UTF-8, with forward slashes.
std::string to_text(const std::filesystem::path& path);

struct FileCloser {
  void operator()(std::FILE* file) const;
};
using File = std::unique_ptr<std::FILE, FileCloser>;

/// As `fopen`, but child processes do not inherit the file. Null on failure, with `errno` set.
File open_file(const std::string& path, std::string_view mode);
/// Waits until what was written has reached the disk. False on failure, with `errno` set.
bool flush_to_disk(std::FILE* file);
/// Renames `from` in one step, replacing any file at `to`.
std::error_code replace_file(const std::string& from, const std::string& to);
/// Safe in a signal handler.
void remove_file(const char* path);
/// Whether this user may change the file at `path`.
bool may_write(const std::string& path);
/// Gives `to` the permissions of `from` and, as far as this user may, its owner and group.
void copy_permissions(const std::string& from, std::FILE* to);
/// Takes an exclusive advisory lock, held until `unlock` or the end of the process. False if
/// another open file holds it, or if `path` has ceased to name `file`.
bool try_lock(std::FILE* file, const std::string& path);
/// Closing the file would not do, as a forked child shares it.
void unlock(std::FILE* file);
/// Changes whenever the file does, even if its length and its time of writing are put back.
std::string file_stamp(const std::string& path);

// The process and its terminal

/// Empty if it is not set.
std::string environment(const std::string& name);
/// Where this user's programs keep what they can make again; empty if the system does not say.
std::string cache_folder();
/// The file that a shell would start for a bare name; empty if there is none.
std::string find_program(const std::string& name);
std::int64_t process_id();
/// The running program's own file; empty if the system does not say.
std::string program_path();
/// The program or shared library that holds this code.
std::string module_path();
/// `main`'s arguments after the program's name, in UTF-8, which on Windows they are not.
std::vector<std::string> program_arguments(int count, char** arguments);
bool is_terminal(std::FILE* stream);
/// Makes standard output pass bytes unchanged, and a closed pipe or a file size cap an ordinary
/// write error instead of a fatal signal.
void prepare_output();

// Other programs. `command` is a path, or a name to find on the PATH, and then the arguments.

/// Has a program take over this process's streams and exit status. Returns only if it cannot start.
std::error_code become_program(const std::vector<std::string>& command);
/// Runs a program to its end, with its output sent to standard error, and says whether it
/// succeeded. Sets `cause` if it cannot start.
bool run_program(const std::vector<std::string>& command, std::error_code& cause);

/// A program that is talked to through pipes. It and all that it starts end with this object, or
/// with this process, even one that is killed. Ctrl-C does not reach it.
class ChildProcess {
 public:
  /// `variables` are laid over this process's environment. Throws `std::system_error`.
  ChildProcess(const std::vector<std::string>& command,
               const std::map<std::string, std::string>& variables);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// Sends a few bytes to its standard input.
  void write(std::string_view bytes);
  /// Appends what it prints to either stream, waiting up to `patience` for something. False once
  /// it has closed them.
  bool read(std::string& out, std::chrono::milliseconds patience);
  /// Sends it Ctrl-C, where the system can.
  void interrupt();
  /// Ends it, and returns its exit status, or minus the signal that it died of.
  int finish();

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

// Stop signals: Ctrl-C, a closed terminal and `kill`

/// Has `handler` called for each, except those that the parent process chose to have ignored.
void on_stop_signals(void (*handler)(int signal));
/// Ends the process as `signal` would have with no handler. Safe in a signal handler.
void end_by_signal(int signal);

/// While one lives, stop signals wait instead of interrupting this thread or those that it starts.
class StopSignalBlock {
 public:
  StopSignalBlock();
  StopSignalBlock(const StopSignalBlock&) = delete;
  StopSignalBlock& operator=(const StopSignalBlock&) = delete;
  ~StopSignalBlock();

 private:
  struct Mask;
  std::unique_ptr<Mask> before_;
};

}  // namespace feelbench::platform
