#include "feelbench/game/godot/importing.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <set>

#include "feelbench/base/files.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/game/godot/engine.hpp"
#include "feelbench/game/godot/text_resource.hpp"
#include "feelbench/game/progress.hpp"

namespace feelbench::godot {
namespace {

namespace fs = std::filesystem;

/// The files in .godot/imported that an `.import` file lists.
std::vector<std::string> products_of(const std::string& settings) {
  const TextResource resource(settings);
  const TextResource::Section* section = resource.find("deps");
  const TextResource::Property* list = section == nullptr ? nullptr : section->find("dest_files");
  std::vector<std::string> products;
  for (const std::string_view item : split(list == nullptr ? "" : list->value, '"')) {
    if (item.starts_with("res://.godot/imported/") && item.find("/../") == std::string_view::npos)
      products.emplace_back(item.substr(std::string_view("res://").size()));
  }
  return products;
}

/// Copies what the user's editor made of an asset, and says whether that is up to date.
bool take_users_import(const Mirror& mirror, const std::string& asset) {
  const std::string sidecar = asset + ".import";
  if (!mirror.hashes().contains(sidecar)) return false;
  std::vector<std::string> products =
      products_of(read_bytes(mirror.project() / platform::to_path(sidecar)));
  if (products.empty()) return true;
  // "NAME-HASH.md5" is written last, and tells the editor that the others need no new import.
  products.push_back(products[0].substr(0, products[0].find('.', products[0].rfind('-'))) + ".md5");
  std::error_code missing;
  for (const std::string& product : products) {
    const fs::path from = mirror.source() / platform::to_path(product);
    if (!fs::is_regular_file(from, missing)) return false;
    write_bytes(mirror.project() / platform::to_path(product), read_bytes(from));
  }
  const auto written = [&](const std::string& file) {
    return fs::last_write_time(mirror.source() / platform::to_path(file), missing);
  };
  return written(products.back()) >= std::max(written(asset), written(sidecar));
}

void run_editor(const Mirror& mirror, const std::string& engine, int engine_minor) {
  using Timer = std::chrono::steady_clock;
  constexpr std::chrono::minutes kLongestSilence{20};
  const std::string source = platform::to_text(mirror.source());
  std::vector<std::string> arguments{"--path", platform::to_text(mirror.project()), "--import"};
  if (engine_minor < 3) arguments.insert(arguments.end(), {"--editor", "--quit-after", "200"});
  // The editor and its plugins may save the settings, which must stay as the user has them.
  const fs::path settings = mirror.project() / "project.godot";
  const std::string users_settings = read_bytes(settings);
  const auto editor = start_engine(engine, arguments, mirror.home());
  Progress progress("Godot is importing the assets of " + source);
  std::string printed;
  for (Timer::time_point heard = Timer::now();;) {
    const std::size_t before = printed.size();
    if (!editor->read(printed, std::chrono::milliseconds(250))) break;
    if (printed.size() > before) heard = Timer::now();
    if (Timer::now() - heard > kLongestSilence) break;
    progress.tick();
  }
  const fs::path log = mirror.home() / "import.log";
  write_bytes(log, printed);
  const int status = editor->finish();
  write_bytes(settings, users_settings);
  if (status != 0) {
    fail(Place::in(source), "Godot failed to import the project's assets (status {}); see {}",
         status, platform::to_text(log));
  }
}

}  // namespace

bool is_importable(std::string_view file) {
  constexpr std::array<std::string_view, 24> kExtensions{
      ".png",   ".jpg", ".jpeg", ".svg", ".webp",  ".bmp",  ".tga", ".exr",
      ".hdr",   ".wav", ".ogg",  ".mp3", ".glb",   ".gltf", ".obj", ".fbx",
      ".blend", ".dae", ".ttf",  ".otf", ".woff2", ".woff", ".fnt", ".glsl"};
  return std::count(kExtensions.begin(), kExtensions.end(), extension_of(file)) > 0;
}

void import_assets(const Mirror& mirror, const std::vector<std::string>& assets,
                   const std::string& engine, int engine_minor) {
  // It lies with the products, so that it goes when they do.
  const fs::path record = mirror.project() / ".godot/feelbench_imported";
  const std::string before = fs::exists(record) ? read_bytes(record) : "";
  const std::vector<std::string_view> lines = split(before, '\n');
  const std::set<std::string_view> done(lines.begin(), lines.end());
  std::string now;
  bool needs_editor = false;
  Progress progress("copying the imported assets of " + platform::to_text(mirror.source()));
  for (const std::string& asset : assets) {
    const auto sidecar = mirror.hashes().find(asset + ".import");
    const std::string line =
        fmt::format("{} {} {} {}", engine_minor, mirror.hashes().at(asset),
                    sidecar == mirror.hashes().end() ? 0 : sidecar->second, asset);
    if (!done.contains(line) && !take_users_import(mirror, asset)) needs_editor = true;
    now += line + "\n";
    progress.tick();
  }
  if (needs_editor) run_editor(mirror, engine, engine_minor);
  if (now != before) write_bytes(record, now);
}

}  // namespace feelbench::godot
