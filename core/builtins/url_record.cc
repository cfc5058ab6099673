#include "core/builtins/url_record.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/builtins/percent_encoding.h"
#include "core/builtins/url_host.h"
#include "core/vm/errors.h"

namespace sandglass {
namespace {

constexpr size_t kNone = std::string_view::npos;

constexpr AsciiSet kKeptInOpaquePath = AsciiSet::Range(' ', '~');
constexpr AsciiSet kKeptInFragment = kKeptInOpaquePath.Without(" \"<>`");
constexpr AsciiSet kKeptInQuery = kKeptInOpaquePath.Without(" \"#<>");
constexpr AsciiSet kKeptInSpecialQuery = kKeptInQuery.Without("'");
constexpr AsciiSet kKeptInPath = kKeptInQuery.Without("?^`{}");
constexpr AsciiSet kKeptInCredentials = kKeptInPath.Without("/:;=@[\\]|");
constexpr AsciiSet kInScheme = kAsciiAlphanumerics.With("+-.");

struct SpecialScheme {
  std::string_view protocol;
  uint16_t default_port;
};

constexpr SpecialScheme kSpecialSchemes[] = {
    {"https:", 443}, {"http:", 80}, {"wss:", 443}, {"ws:", 80}, {"ftp:", 21}};

const SpecialScheme* FindSpecial(std::string_view protocol) {
  const auto* found = std::ranges::find(kSpecialSchemes, protocol, &SpecialScheme::protocol);
  return found != std::end(kSpecialSchemes) ? found : nullptr;
}

bool IsSpecial(const UrlRecord& url) {
  return FindSpecial(url.protocol) != nullptr;
}

bool HasOpaquePath(const UrlRecord& url) {
  return !url.has_host && !url.pathname.starts_with('/');
}

std::string_view SlashesOf(const UrlRecord& url) {
  return IsSpecial(url) ? "/\\" : "/";
}

// Removes from `text` and returns what comes before `end`, or all of it.
std::string_view TakeFront(std::string_view& text, size_t end) {
  const std::string_view front = text.substr(0, end);
  text.remove_prefix(front.size());
  return front;
}

std::string WithoutLineBreaks(std::string_view text) {
  std::string kept(text);
  std::erase_if(kept, [](char unit) { return unit == '\t' || unit == '\n' || unit == '\r'; });
  return kept;
}

std::string_view TrimControls(std::string_view text) {
  while (!text.empty() && static_cast<uint8_t>(text.front()) <= ' ') text.remove_prefix(1);
  while (!text.empty() && static_cast<uint8_t>(text.back()) <= ' ') text.remove_suffix(1);
  return text;
}

// Removes a scheme and its colon, and returns them in lower case; or returns nothing.
std::string TakeProtocol(std::string_view& text) {
  const auto end = std::ranges::find_if_not(text, [](uint8_t unit) { return kInScheme.Has(unit); });
  const bool starts_with_letter = !text.empty() && text[0] >= 'A';
  if (end == text.end() || *end != ':' || !starts_with_letter) return {};
  std::string protocol(TakeFront(text, end - text.begin() + 1));
  for (char& unit : protocol) unit |= 0x20;  // Only letters lack this bit.
  if (protocol == "file:") {
    RefuseUnsupported("A file: URL", "work on the path as a string, with split and join");
  }
  return protocol;
}

bool AssignPort(UrlRecord& url, std::string_view digits) {
  uint16_t number = 0;
  const char* end = digits.data() + digits.size();
  const std::from_chars_result read = std::from_chars(digits.data(), end, number);
  if (!digits.empty() && (read.ec != std::errc() || read.ptr != end)) return false;
  const SpecialScheme* special = FindSpecial(url.protocol);
  const bool implied = digits.empty() || (special != nullptr && number == special->default_port);
  url.port = implied ? "" : std::to_string(number);
  return true;
}

// Removes the host from `host[:port]`.
std::string_view TakeHost(std::string_view& text) {
  return TakeFront(text, text.find(':', text.starts_with('[') ? text.find(']') : 0));
}

bool AssignHost(UrlRecord& url, std::string_view text) {
  std::optional<std::string> host = ParseUrlHost(text, IsSpecial(url));
  if (!host) return false;
  url.hostname = std::move(*host);
  url.has_host = true;
  return true;
}

// 1 for ".", 2 for "..", and else 0. A dot may be escaped.
int CountDots(std::string_view segment) {
  int dots = 0;
  for (size_t index = 0; index < segment.size(); ++dots) {
    if (dots == 2 || ReadPercentDecoded(StringView::Latin1(segment), index) != '.') return 0;
  }
  return dots;
}

void DropLastSegment(std::string& path) {
  if (!path.empty()) path.erase(path.rfind('/'));
}

void AppendSegments(UrlRecord& url, std::string_view text) {
  const std::string_view slashes = SlashesOf(url);
  for (;; text.remove_prefix(1)) {
    const std::string_view segment = TakeFront(text, text.find_first_of(slashes));
    const int dots = CountDots(segment);
    if (dots == 2) DropLastSegment(url.pathname);
    if (dots == 0 || text.empty()) url.pathname += '/';
    if (dots == 0) url.pathname += PercentEncoded(segment, kKeptInPath);
    if (text.empty()) return;
  }
}

void AssignPath(UrlRecord& url, std::string_view text) {
  url.pathname.clear();
  if (text.empty() && url.has_host && !IsSpecial(url)) return;
  AppendSegments(url, text.substr(text.find_first_of(SlashesOf(url)) == 0 ? 1 : 0));
}

// `text` starts at the slashes, if any, before the credentials or the host.
bool AssignAuthorityAndPath(UrlRecord& url, std::string_view text) {
  TakeFront(text, IsSpecial(url) ? text.find_first_not_of(SlashesOf(url)) : 2);
  std::string_view authority = TakeFront(text, text.find_first_of(SlashesOf(url)));
  const bool is_blank = authority.empty();
  if (const size_t at = authority.rfind('@'); at != kNone) {
    std::string_view credentials = TakeFront(authority, at + 1).substr(0, at);
    url.username =
        PercentEncoded(TakeFront(credentials, credentials.find(':')), kKeptInCredentials);
    TakeFront(credentials, 1);
    url.password = PercentEncoded(credentials, kKeptInCredentials);
  }
  const std::string_view host = TakeHost(authority);
  TakeFront(authority, 1);
  if ((host.empty() && !is_blank) || !AssignHost(url, host) || !AssignPort(url, authority)) {
    return false;
  }
  AssignPath(url, text);
  return true;
}

// In these two, `text` is what lies between the scheme and the query.
bool AssignAbsolute(UrlRecord& url, std::string_view text) {
  if (IsSpecial(url) || text.starts_with("//")) return AssignAuthorityAndPath(url, text);
  if (text.starts_with('/')) {
    AssignPath(url, text);
    return true;
  }
  url.pathname = PercentEncoded(text, kKeptInOpaquePath);
  if (url.pathname.ends_with(' ')) url.pathname.replace(url.pathname.size() - 1, 1, "%20");
  return true;
}

bool AssignRelative(UrlRecord& url, std::string_view text, const UrlRecord& base) {
  const size_t slashes = std::min(text.find_first_not_of(SlashesOf(base)), text.size());
  url.protocol = base.protocol;
  if (slashes >= 2) return AssignAuthorityAndPath(url, text);
  url = base;
  if (text.empty()) return true;
  url.search.clear();
  if (slashes == 1) {
    AssignPath(url, text);
  } else {
    DropLastSegment(url.pathname);
    AppendSegments(url, text);
  }
  return true;
}

void AssignSearch(UrlRecord& url, std::string_view text) {
  url.search = PercentEncoded(text, IsSpecial(url) ? kKeptInSpecialQuery : kKeptInQuery);
}

// What a setter makes of a query or a fragment, whose mark is optional.
std::string WithMark(char mark, std::string_view text) {
  if (text.empty()) return {};
  return mark + WithoutLineBreaks(text.substr(text.starts_with(mark) ? 1 : 0));
}

void SetHostAndPort(UrlRecord& url, std::string_view text, bool port_allowed) {
  const std::string cleaned = WithoutLineBreaks(text);
  std::string_view rest = cleaned;
  rest = rest.substr(0, std::min(rest.find_first_of("?#"), rest.find_first_of(SlashesOf(url))));
  const std::string_view host = TakeHost(rest);
  const bool needs_host =
      !rest.empty() || !url.username.empty() || !url.password.empty() || !url.port.empty();
  if (HasOpaquePath(url) || (!rest.empty() && !port_allowed) || (host.empty() && needs_host))
    return;
  if (AssignHost(url, host) && rest.size() > 1) url.SetPort(rest.substr(1));
}

}  // namespace

std::optional<UrlRecord> UrlRecord::Parse(std::string_view text, const UrlRecord* base) {
  const std::string cleaned = WithoutLineBreaks(TrimControls(text));
  std::string_view rest = cleaned;
  UrlRecord url{.protocol = TakeProtocol(rest)};
  const std::string_view middle = TakeFront(rest, rest.find_first_of("?#"));
  const std::string_view query = TakeFront(rest, rest.find('#'));
  const bool relative =
      url.protocol.empty() || (base != nullptr && base->protocol == url.protocol && IsSpecial(url));
  if (relative && (base == nullptr || (HasOpaquePath(*base) && !cleaned.starts_with('#')))) {
    return std::nullopt;
  }
  if (!(relative ? AssignRelative(url, middle, *base) : AssignAbsolute(url, middle))) {
    return std::nullopt;
  }
  if (!query.empty()) AssignSearch(url, query);
  url.hash = PercentEncoded(rest, kKeptInFragment);
  return url;
}

std::string UrlRecord::Serialize() const {
  std::string text = protocol;
  if (has_host) {
    text += "//" + username;
    if (!password.empty()) text += ":" + password;
    if (!username.empty() || !password.empty()) text += '@';
    text += HostAndPort();
  } else if (pathname.starts_with("//")) {
    text += "/.";  // Or the path would be read back as a host.
  }
  return text.append(pathname).append(search).append(hash);
}

std::string UrlRecord::HostAndPort() const {
  return port.empty() ? hostname : hostname + ":" + port;
}

std::string UrlRecord::Origin() const {
  if (IsSpecial(*this)) return protocol + "//" + HostAndPort();
  const std::optional<UrlRecord> inner =
      protocol == "blob:" ? Parse(pathname, nullptr) : std::nullopt;
  return inner && (inner->protocol == "http:" || inner->protocol == "https:") ? inner->Origin()
                                                                              : "null";
}

void UrlRecord::SetProtocol(std::string_view text) {
  const std::string cleaned = WithoutLineBreaks(text) + ":";
  std::string_view rest = cleaned;
  std::string wanted = TakeProtocol(rest);
  if (wanted.empty() || (FindSpecial(wanted) != nullptr) != IsSpecial(*this)) return;
  protocol = std::move(wanted);
  AssignPort(*this, port);
}

void UrlRecord::SetUsername(std::string_view text) {
  if (!hostname.empty()) username = PercentEncoded(text, kKeptInCredentials);
}

void UrlRecord::SetPassword(std::string_view text) {
  if (!hostname.empty()) password = PercentEncoded(text, kKeptInCredentials);
}

void UrlRecord::SetHost(std::string_view text) {
  SetHostAndPort(*this, text, /*port_allowed=*/true);
}

void UrlRecord::SetHostname(std::string_view text) {
  SetHostAndPort(*this, text, /*port_allowed=*/false);
}

void UrlRecord::SetPort(std::string_view text) {
  std::string digits = WithoutLineBreaks(text);
  digits.resize(std::min(digits.find_first_not_of("0123456789"), digits.size()));
  if (!hostname.empty() && (text.empty() || !digits.empty())) AssignPort(*this, digits);
}

void UrlRecord::SetPathname(std::string_view text) {
  if (!HasOpaquePath(*this)) AssignPath(*this, WithoutLineBreaks(text));
}

void UrlRecord::SetSearch(std::string_view text) {
  AssignSearch(*this, WithMark('?', text));
}

void UrlRecord::SetHash(std::string_view text) {
  hash = PercentEncoded(WithMark('#', text), kKeptInFragment);
}

}  // namespace sandglass
