#include "feelbench/trace/diff.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

TraceDifference diff_texts(std::string_view old, std::string_view fresh, double tolerance = 0,
                           std::string_view name = "new.csv") {
  const TempFolder folder;
  TraceReader before(folder.write("old.csv", old));
  TraceReader after(folder.write(name, fresh));
  return diff_traces(before, after, tolerance);
}

TEST(Diff, NamesTheFirstFrameAndItsChannels) {
  const TraceDifference difference =
      diff_texts("frame,x,state\n0,1,a\n5,2,a\n10,3,a\n", "frame,x,state\n0,1,a\n5,2,b\n10,7,b\n");

  EXPECT_EQ(difference.first_frame, 5);
  EXPECT_EQ(difference.to_json().at("channels"), Json::list({"state"}));
  ASSERT_EQ(difference.drifts.size(), 1);
  EXPECT_EQ(difference.drifts[0].largest, 4);
}

TEST(Diff, IsExactUnlessGivenATolerance) {
  EXPECT_EQ(diff_texts("frame,x\n0,1\n", "frame,x\n0,1.0000000000000002\n").first_frame, 0);
  EXPECT_FALSE(diff_texts("frame,x\n0,1\n", "frame,x\n0,1.25\n", 0.25).first_frame);
  EXPECT_EQ(diff_texts("frame,x\n0,1\n", "frame,x\n1,1\n", 5).first_frame, 0);
}

TEST(Diff, IgnoresNewChannelsButNotLostOnes) {
  EXPECT_FALSE(diff_texts("frame,x\n0,1\n", "frame,y,x\n0,9,1\n").first_frame);
  EXPECT_EQ(diff_texts("frame,y,x\n0,9,1\n", "frame,x\n0,1\n").first_frame, 0);
}

TEST(Diff, ALongerOrShorterTraceDiffers) {
  EXPECT_EQ(diff_texts("frame,x\n0,1\n", "frame,x\n0,1\n1,1\n").first_frame, 1);
  EXPECT_EQ(diff_texts("frame,x\n0,1\n1,1\n", "frame,x\n0,1\n").first_frame, 1);
}

TEST(Diff, ReadsJsonLinesAndSpreadsheetsAlike) {
  const std::string_view csv = "frame,x,state\n0,0.5,'=a\n";

  EXPECT_FALSE(diff_texts(csv, R"({"frame":0,"x":0.5,"state":"=a"})", 0, "new.jsonl").first_frame);
  EXPECT_FALSE(diff_texts(csv, "Run 1\r\nframe;x;state\r\n0;0,5;'=a\r\n\r\n").first_frame);
}

TEST(TraceReader, ReadsRowsThatStraddleItsBuffers) {
  constexpr std::size_t kRows = 1100;
  const std::string filler(4001, 'a');
  std::string csv = "frame,state\r\n";
  std::string json_lines;
  for (std::size_t row = 0; row < kRows; ++row) {
    csv += fmt::format("{},\"{}\n\"\"{}\"\r\n", row, filler, row);
    json_lines += fmt::format("{{\"frame\":{},\"state\":\"{}\\n\\\"{}\"}}\r\n", row, filler, row);
  }
  const TraceDifference difference = diff_texts(csv, json_lines, 0, "new.jsonl");

  EXPECT_FALSE(difference.first_frame);
  EXPECT_EQ(difference.old_rows, kRows);
}

}  // namespace
}  // namespace feelbench::test
