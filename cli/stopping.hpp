#pragma once

// For commands that have something to show when they are stopped early.

namespace feelbench::cli {

/// From now on, the first Ctrl-C is only noted. The second ends the program at once.
void defer_stop_signals();
/// The one that was noted, or 0.
int stop_signal();
/// What a shell expects of a program that a signal stopped; otherwise `usual`.
int status_after_stop(int usual);

}  // namespace feelbench::cli
