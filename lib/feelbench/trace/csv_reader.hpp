#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/base/text_stream.hpp"

namespace feelbench {

/// Reads CSV a row at a time, as people save it: commas, semicolons or tabs, quotes, decimal
/// commas, blank lines, and a title above the header. The header is the widest of the first lines
/// that has one of `key_columns`, which are in lower case. A unit in brackets may follow the name.
class CsvReader {
 public:
  /// `text` must outlive this.
  CsvReader(std::string_view text, const std::string& file,
            const std::vector<std::string>& key_columns);
  /// Holds only a part of the file at any time.
  CsvReader(TextStream stream, const std::vector<std::string>& key_columns);
  CsvReader(const CsvReader&) = delete;
  CsvReader& operator=(const CsvReader&) = delete;

  /// As written, less surrounding spaces.
  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  /// Whether 0,5 is a half. Of a stream, this is told from its first megabytes.
  [[nodiscard]] bool has_decimal_commas() const { return decimal_commas_; }

  /// Leaves `cells` as the next row, with one for each column; false at the end.
  /// With `open_ended`, a last line that lacks cells is the end too.
  bool next(std::vector<std::string>& cells, bool open_ended = false);
  [[nodiscard]] bool at_end() const { return cursor_.rest.empty() && !stream_; }
  /// Of the row last read.
  [[nodiscard]] Place place() const { return {file_.file, cursor_.line}; }

 private:
  /// A position in the text. A record is a line, or several where a quoted cell spans them.
  struct Cursor {
    /// Reads the next record, less the empty cells at its end beyond `width`.
    void read_record(std::vector<std::string>& cells, std::size_t width, const Place& file);
    std::string read_cell();
    bool skip(std::string_view prefix);
    std::string_view take_until(std::string_view stops);

    std::string_view rest;
    char separator = ',';
    int line = 0;  ///< Where the last record began.
    int next_line = 1;
    bool in_quote = false;  ///< Whether the text ended inside quotes.
  };

  void find_header(const std::vector<std::string>& key_columns);
  [[nodiscard]] bool finds_decimal_commas() const;
  bool read_more();

  Place file_;
  std::optional<TextStream> stream_;  ///< Until it is used up.
  std::string buffer_;
  Cursor cursor_;
  std::vector<std::string> header_;
  bool decimal_commas_ = false;
};

/// A column's name as it is compared: in lower case, with underscores for spaces and hyphens.
std::string folded_name(std::string_view name);

/// A cell as a number, or nothing if it is empty. True is 1, and false 0. Fails on anything else.
std::optional<double> read_number_cell(std::string_view cell, bool decimal_commas,
                                       std::string_view column, const Place& place);

}  // namespace feelbench
