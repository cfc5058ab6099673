#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sandglass {

// A URL as the WHATWG URL Standard parses it. Input is UTF-8; every part is kept in ASCII, as it is
// written in the whole. Nothing here pays fuel, and all of it takes linear time. The scheme `file`
// throws Abort.
struct UrlRecord {
  // Nothing if `text` is not valid. `base` may be null.
  static std::optional<UrlRecord> Parse(std::string_view text, const UrlRecord* base);

  std::string Serialize() const;
  std::string HostAndPort() const;
  std::string Origin() const;

  // The setters of a URL object. Each ignores what does not fit.
  void SetProtocol(std::string_view text);
  void SetUsername(std::string_view text);
  void SetPassword(std::string_view text);
  void SetHost(std::string_view text);
  void SetHostname(std::string_view text);
  void SetPort(std::string_view text);
  void SetPathname(std::string_view text);
  void SetSearch(std::string_view text);
  void SetHash(std::string_view text);

  std::string protocol;  // Ends with ":".
  std::string username;
  std::string password;
  std::string hostname;
  std::string port;
  std::string pathname;
  std::string search;  // Empty, or starts with "?".
  std::string hash;    // Empty, or starts with "#".
  bool has_host = false;
};

}  // namespace sandglass
