#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "feelbench/base/text.hpp"
#include "feelbench/base/utf8.hpp"
#include "feelbench/check/check.hpp"

namespace feelbench {
namespace {

/// XML has no way to write most control characters, nor a file name in another encoding.
std::string printable(std::string text) {
  for (std::size_t at = 0; (at = find_non_utf8(text)) != std::string::npos;) text[at] = '?';
  for (const std::string_view forbidden : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (std::size_t at = 0; (at = text.find(forbidden, at)) != std::string::npos;)
      text.replace(at, forbidden.size(), "?");
  }
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; },
      '?');
  return text;
}

}  // namespace

std::string junit_report(const std::vector<CheckResult>& results) {
  using Status = CheckResult::Status;
  const auto count = [&](Status status) {
    return std::count_if(results.begin(), results.end(),
                         [&](const CheckResult& result) { return result.status == status; });
  };
  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  suite.append_attribute("name") = "feelbench";
  suite.append_attribute("tests") = results.size();
  suite.append_attribute("failures") = count(Status::failed);
  suite.append_attribute("errors") = count(Status::error);
  suite.append_attribute("skipped") = count(Status::skipped);
  for (const CheckResult& result : results) {
    pugi::xml_node test = suite.append_child("testcase");
    test.append_attribute("classname") = "feelbench";
    test.append_attribute("name") = printable(result.path).c_str();
    if (result.lines.empty()) continue;
    pugi::xml_node cause = test.append_child(result.status == Status::failed  ? "failure"
                                             : result.status == Status::error ? "error"
                                                                              : "skipped");
    cause.append_attribute("message") = printable(result.lines[0]).c_str();
    cause.text() = printable(join(result.lines, "\n")).c_str();
  }
  std::ostringstream out;
  document.save(out, "  ");
  return out.str();
}

}  // namespace feelbench
