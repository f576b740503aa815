#pragma once

// The files that `OutputFile` has begun, so that a program stopped by a signal leaves none behind.

namespace feelbench {

/// `path` must last until it is forgotten.
void note_partial_file(const char* path);
void forget_partial_file(const char* path);
/// Takes no lock and no memory, so a signal handler may call it.
void remove_partial_files();

}  // namespace feelbench
