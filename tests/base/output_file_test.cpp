#include "feelbench/base/output_file.hpp"

#include <filesystem>
#include <iterator>

#include "feelbench/base/files.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

namespace fs = std::filesystem;

std::ptrdiff_t files_in(const TempFolder& folder) {
  return std::distance(fs::directory_iterator(folder.path()), {});
}

TEST(OutputFile, AnUnfinishedOneLeavesTheOldFile) {
  const TempFolder folder;
  const std::string path = folder.write("a", "old");
  OutputFile(path).write("new");

  EXPECT_EQ(read_text(path), "old");
  EXPECT_EQ(files_in(folder), 1);
}

TEST(WriteFiles, OneThatIsReadOnlyStopsThemAll) {
  const TempFolder folder;
  const std::string a = folder.write("a", "old");
  const std::string b = folder.write("b", "old");
  fs::permissions(b, fs::perms::owner_read);

  EXPECT_TRUE(fails_with([&] { write_files({{a, "new"}, {b, "new"}}); }, "read-only"));
  EXPECT_EQ(read_text(a), "old");
  EXPECT_EQ(files_in(folder), 2);
}

TEST(WriteFiles, ALastRenameThatFailsUndoesTheOthers) {
  const TempFolder folder;
  const std::string linked = folder.write("linked", "old");
  fs::create_hard_link(linked, folder.path("twin"));
  OutputFile replaced(folder.write("replaced", "old"));
  OutputFile in_place(linked);
  OutputFile added(folder.path("added"));
  OutputFile blocked(folder.path("blocked"));
  const std::vector files{&replaced, &in_place, &added, &blocked};
  for (OutputFile* file : files) file->write("new");
  folder.write("blocked/by a folder", "");

  EXPECT_TRUE(fails_with([&] { OutputFile::commit_all(files); }, "blocked"));
  EXPECT_EQ(read_text(folder.path("replaced")), "old");
  EXPECT_EQ(read_text(folder.path("twin")), "old");
  EXPECT_FALSE(fs::exists(folder.path("added")));
}

TEST(WriteFiles, KeepsLinksOfBothKindsAndPermissions) {
  const TempFolder folder;
  const fs::perms mode = fs::perms::owner_all | fs::perms::group_read;
  fs::permissions(folder.write("real", "old"), mode);
  fs::create_symlink("real", folder.path("soft"));
  fs::create_symlink("unborn", folder.path("dangling"));
  fs::create_hard_link(folder.write("twin", "old"), folder.path("hard"));
  write_files(
      {{folder.path("soft"), "1"}, {folder.path("dangling"), "2"}, {folder.path("hard"), "3"}});

  EXPECT_EQ(read_text(folder.path("real")), "1");
  EXPECT_EQ(read_text(folder.path("unborn")), "2");
  EXPECT_EQ(read_text(folder.path("twin")), "3");
  EXPECT_EQ(fs::status(folder.path("real")).permissions(), mode);
  EXPECT_EQ(files_in(folder), 6);
}

TEST(ResolvePath, GoesUpFromWhereALinkLeads) {
  const TempFolder folder;
  folder.write("base.json", "beside the link");
  folder.write("far/base.json", "beside the linked folder");
  folder.write("far/feel/a.json", "");
  fs::create_directory_symlink("far/feel", folder.path("feel"));

  EXPECT_EQ(read_text(resolve_path(folder.path("feel/a.json"), "..\\base.json")),
            "beside the linked folder");
  EXPECT_EQ(resolve_path("a/b/c.json", "./../../../d.json"), "../d.json");
  EXPECT_EQ(resolve_path("a/c.json", "/d.json"), "/d.json");
}

}  // namespace
}  // namespace feelbench::test
