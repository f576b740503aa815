#pragma once

#include <CLI/CLI.hpp>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace feelbench::cli {

inline constexpr int kSuccess = 0;
/// An expectation, comparison, target or search failed.
inline constexpr int kFailure = 1;
inline constexpr int kBadInput = 2;

/// Adds a subcommand, to which the caller adds options. `run` is called once they are parsed, and
/// returns the exit status; it must own the variables that receive them.
CLI::App& add_command(CLI::App& program, const std::string& name, const std::string& summary,
                      const std::string& example, std::function<int()> run);

void add_json_flag(CLI::App& command, bool& json);
void add_force_flag(CLI::App& command, bool& force);
void add_threads_option(CLI::App& command, std::int64_t& threads);
/// CLI11's `NonNegativeNumber` lets NaN pass, and its message has 300 digits.
CLI::Validator not_negative();

// Each is defined in the file of its command's name, and listed in main.cpp.
void add_audit_command(CLI::App& program);
void add_check_command(CLI::App& program);
void add_diff_command(CLI::App& program);
void add_export_command(CLI::App& program);
void add_init_command(CLI::App& program);
void add_level_command(CLI::App& program);
void add_machine_command(CLI::App& program);
void add_new_command(CLI::App& program);
void add_path_command(CLI::App& program);
void add_profile_command(CLI::App& program);
void add_reach_command(CLI::App& program);
void add_run_command(CLI::App& program);
void add_schema_command(CLI::App& program);
void add_sweep_command(CLI::App& program);
void add_window_command(CLI::App& program);

}  // namespace feelbench::cli
