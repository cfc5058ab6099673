#include "core/builtins/url_host.h"

#include <arpa/inet.h>
#include <unicode/bytestream.h>
#include <unicode/idna.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>
#include <new>

#include "core/builtins/percent_encoding.h"
#include "core/vm/errors.h"

namespace sandglass {
namespace {

constexpr size_t kMaxInternationalBytes = 512;
constexpr AsciiSet kPrintable = AsciiSet::Range(' ', '~');
constexpr AsciiSet kForbiddenInHost = AsciiSet::Range(0, 0).With("\t\n\r #/:<>?@[\\]^|");
constexpr AsciiSet kAllowedInDomain = kPrintable.Without(" #%/:<>?@[\\]^|");

std::optional<std::string> ParseIpv6(const std::string& text) {
  std::array<uint16_t, 8> pieces;
  if (text.find('\0') != std::string::npos ||
      inet_pton(AF_INET6, text.c_str(), pieces.data()) != 1) {
    return std::nullopt;
  }
  // The first longest run of two zeros or more is left out.
  size_t gap = pieces.size();
  size_t gap_length = 1;
  for (size_t i = 0, zeros = 0; i < pieces.size(); ++i) {
    zeros = pieces[i] == 0 ? zeros + 1 : 0;
    if (zeros <= gap_length) continue;
    gap = i + 1 - zeros;
    gap_length = zeros;
  }
  std::string address = "[";
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (i == gap) {
      address += i == 0 ? "::" : ":";
      i += gap_length - 1;
      continue;
    }
    char digits[4];
    address.append(digits, std::to_chars(digits, std::end(digits), ntohs(pieces[i]), 16).ptr);
    if (i + 1 < pieces.size()) address += ':';
  }
  return address + "]";
}

// Decimal, octal or hexadecimal. A number too large for an address is reported as 2^32.
std::optional<uint64_t> ParseIpv4Number(std::string_view text) {
  if (text.empty()) return std::nullopt;
  int radix = 10;
  if (text.starts_with('0')) radix = text.starts_with("0x") ? 16 : 8;
  uint64_t value = 0;
  for (const char digit : text.substr(radix == 16 ? 2 : 0)) {
    if (DigitValue(digit) >= radix) return std::nullopt;
    value = std::min(value * radix + DigitValue(digit), uint64_t{1} << 32);
  }
  return value;
}

// The last number fills all the bytes that are left.
std::optional<std::string> ParseIpv4(std::string_view text) {
  uint64_t address = 0;
  for (int bits_left = 32;; bits_left -= 8) {
    const size_t dot = text.find('.');
    const int bits = dot == std::string_view::npos ? bits_left : 8;
    const std::optional<uint64_t> number = ParseIpv4Number(text.substr(0, dot));
    if (bits_left == 0 || !number || *number >> bits != 0) return std::nullopt;
    address |= *number << (bits_left - bits);
    if (dot == std::string_view::npos) break;
    text.remove_prefix(dot + 1);
  }
  std::string dotted = std::to_string(address >> 24);
  for (const int shift : {16, 8, 0}) dotted += "." + std::to_string(address >> shift & 0xFF);
  return dotted;
}

bool EndsInNumber(std::string_view domain) {
  const std::string_view last = domain.substr(domain.rfind('.') + 1);
  return ParseIpv4Number(last) ||
         (!last.empty() && last.find_first_not_of("0123456789") == std::string_view::npos);
}

// Empty if the name is not valid.
std::string InternationalToAscii(const std::string& domain) {
  // The URL Standard does not check hyphens or lengths.
  constexpr uint32_t kTolerated = UIDNA_ERROR_EMPTY_LABEL | UIDNA_ERROR_LABEL_TOO_LONG |
                                  UIDNA_ERROR_DOMAIN_NAME_TOO_LONG | UIDNA_ERROR_LEADING_HYPHEN |
                                  UIDNA_ERROR_TRAILING_HYPHEN | UIDNA_ERROR_HYPHEN_3_4;
  if (domain.size() > kMaxInternationalBytes) {
    throw Abort{ErrorCode::kLimit, "An international host name may have at most " +
                                       std::to_string(kMaxInternationalBytes) + " bytes"};
  }
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::IDNA> idna(icu::IDNA::createUTS46Instance(
      UIDNA_CHECK_BIDI | UIDNA_CHECK_CONTEXTJ | UIDNA_NONTRANSITIONAL_TO_ASCII, status));
  if (U_FAILURE(status)) throw std::bad_alloc();
  std::string ascii;
  icu::StringByteSink sink(&ascii);
  icu::IDNAInfo info;
  idna->nameToASCII_UTF8(domain, sink, info, status);
  return U_SUCCESS(status) && (info.getErrors() & ~kTolerated) == 0 ? ascii : "";
}

std::optional<std::string> ParseDomain(std::string_view text) {
  std::string domain;
  bool international = false;
  for (size_t index = 0; index < text.size();) {
    const uint8_t byte = ReadPercentDecoded(StringView::Latin1(text), index);
    international |= byte >= 0x80;
    domain += static_cast<char>(byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte);
  }
  if (international) domain = InternationalToAscii(domain);
  const auto allowed = [](uint8_t byte) { return kAllowedInDomain.Has(byte); };
  if (domain.empty() || !std::ranges::all_of(domain, allowed)) return std::nullopt;
  const std::string_view labels(domain.data(), domain.size() - domain.ends_with('.'));
  return EndsInNumber(labels) ? ParseIpv4(labels) : domain;
}

}  // namespace

std::optional<std::string> ParseUrlHost(std::string_view text, bool special) {
  if (text.starts_with('[')) {
    if (!text.ends_with(']')) return std::nullopt;
    return ParseIpv6(std::string(text.substr(1, text.size() - 2)));
  }
  if (special) return ParseDomain(text);
  const auto forbidden = [](uint8_t byte) { return kForbiddenInHost.Has(byte); };
  if (std::ranges::any_of(text, forbidden)) return std::nullopt;
  return PercentEncoded(text, kPrintable);
}

}  // namespace sandglass
