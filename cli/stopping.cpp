#include "stopping.hpp"

#include <csignal>

#include "feelbench/base/platform.hpp"

namespace feelbench::cli {
namespace {

volatile std::sig_atomic_t noted_signal = 0;

void note_stop_signal(int signal) {
  if (noted_signal != 0) platform::end_by_signal(signal);
  noted_signal = signal;
}

}  // namespace

void defer_stop_signals() { platform::on_stop_signals(note_stop_signal); }

int stop_signal() { return noted_signal; }

int status_after_stop(int usual) { return noted_signal != 0 ? 128 + noted_signal : usual; }

}  // namespace feelbench::cli
