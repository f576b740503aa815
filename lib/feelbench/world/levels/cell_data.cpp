// A layer's cells out of a list, CSV text, or base64 that may be compressed.

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <array>
#include <charconv>

#include "feelbench/world/levels/loader.hpp"

namespace feelbench::levels {
namespace {

/// Collects a layer's cells, and stops at the first one too many.
class CellCollector {
 public:
  explicit CellCollector(const EncodedCells& cells)
      : cells_(cells), wanted_(std::int64_t{cells.size.x} * cells.size.y) {}

  [[nodiscard]] std::int64_t wanted() const { return wanted_; }
  void allocate() { values_.reserve(static_cast<std::size_t>(wanted_)); }

  [[noreturn]] void refuse(std::string_view cause) const {
    fail(cells_.data.place, "the layer '{}' {}", cells_.layer, cause);
  }

  void add(std::uint32_t value) {
    if (std::ssize(values_) == wanted_) {
      refuse(fmt::format("holds more than its {} by {} cells", cells_.size.x, cells_.size.y));
    }
    values_.push_back(value);
  }

  /// Four make a cell, lowest first.
  void add_bytes(std::string_view bytes) {
    for (const char byte : bytes) {
      word_ = (word_ >> 8U) | (std::uint32_t{static_cast<unsigned char>(byte)} << 24U);
      if (++bytes_ % 4 == 0) add(word_);
    }
  }

  std::vector<std::uint32_t> finish() {
    if (std::ssize(values_) < wanted_) {
      refuse(fmt::format("is cut short: it holds {} of its {} cells", values_.size(), wanted_));
    }
    return std::move(values_);
  }

 private:
  const EncodedCells& cells_;
  std::int64_t wanted_;
  std::vector<std::uint32_t> values_;
  std::uint32_t word_ = 0;
  std::size_t bytes_ = 0;
};

using UnpackBuffer = std::array<char, 16384>;

void read_csv_cells(std::string_view text, CellCollector& cells) {
  constexpr std::string_view kSeparators = ", \t\r\n";
  for (std::size_t at = text.find_first_not_of(kSeparators); at != std::string_view::npos;
       at = text.find_first_not_of(kSeparators, at)) {
    const std::string_view word = text.substr(at, text.find_first_of(kSeparators, at) - at);
    std::uint32_t value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc() || end != word.data() + word.size()) {
      cells.refuse(fmt::format("holds '{}', which is not a tile's number", word.substr(0, 20)));
    }
    cells.add(value);
    at += word.size();
  }
}

std::string decode_base64(std::string_view text, const CellCollector& cells) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  std::size_t bits = 0;
  unsigned count = 0;
  for (const char letter : text) {
    const std::size_t digit = kDigits.find(letter);
    if (digit == std::string_view::npos) {
      if (std::string_view("= \t\r\n").find(letter) != std::string_view::npos) continue;
      cells.refuse("is damaged: its data is not base64");
    }
    bits = (bits << 6U) | digit;
    count += 6;
    if (count >= 8) {
      count -= 8;
      bytes.push_back(static_cast<char>(bits >> count));
    }
  }
  return bytes;
}

void unpack_zlib(std::string_view packed, CellCollector& cells) {
  constexpr int kZlibOrGzip = MAX_WBITS + 32;
  z_stream stream{};
  if (inflateInit2(&stream, kZlibOrGzip) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, &inflateEnd);
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());
  UnpackBuffer buffer{};
  for (int status = Z_OK; status != Z_STREAM_END;) {
    stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream.avail_out = static_cast<uInt>(buffer.size());
    status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_BUF_ERROR) cells.refuse("is cut short: its compressed data ends early");
    if (status != Z_OK && status != Z_STREAM_END) {
      cells.refuse(
          fmt::format("is damaged: {}", stream.msg != nullptr ? stream.msg : zError(status)));
    }
    cells.add_bytes({buffer.data(), buffer.size() - stream.avail_out});
  }
}

void unpack_zstd(std::string_view packed, CellCollector& cells) {
  const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> stream(ZSTD_createDCtx(),
                                                                       &ZSTD_freeDCtx);
  if (!stream) throw std::bad_alloc();
  ZSTD_inBuffer in{packed.data(), packed.size(), 0};
  UnpackBuffer buffer{};
  for (std::size_t status = 1; status != 0;) {
    ZSTD_outBuffer out{buffer.data(), buffer.size(), 0};
    status = ZSTD_decompressStream(stream.get(), &out, &in);
    if (ZSTD_isError(status) != 0) {
      cells.refuse(fmt::format("is damaged: {}", ZSTD_getErrorName(status)));
    }
    if (status != 0 && in.pos == in.size && out.pos < out.size) {
      cells.refuse("is cut short: its compressed data ends early");
    }
    cells.add_bytes({buffer.data(), out.pos});
  }
}

}  // namespace

std::vector<std::uint32_t> decode_cells(const EncodedCells& cells, Loader& loader) {
  CellCollector collector(cells);
  loader.reserve(
      collector.wanted() * 4, cells.data.place,
      fmt::format("the layer '{}' of {} by {} cells", cells.layer, cells.size.x, cells.size.y));
  collector.allocate();
  if (cells.data.is_list()) {
    loader.for_each_item(&cells.data, [&](const Json& value) { collector.add(cell_value(value)); });
  } else if (!cells.base64) {
    read_csv_cells(cells.data.text(), collector);
  } else if (const std::string bytes = decode_base64(cells.data.text(), collector);
             cells.compression.empty()) {
    collector.add_bytes(bytes);
  } else if (cells.compression == "zlib" || cells.compression == "gzip") {
    unpack_zlib(bytes, collector);
  } else if (cells.compression == "zstd") {
    unpack_zstd(bytes, collector);
  } else {
    collector.refuse(fmt::format("has the compression '{}', which is not zlib, gzip or zstd",
                                 cells.compression));
  }
  return collector.finish();
}

}  // namespace feelbench::levels
