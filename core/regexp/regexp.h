// A regular expression engine with the syntax and semantics of ECMAScript 2024, Annex B included.
// It has no state of its own: the caller supplies the memory, and is charged for the work.

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/result.h"

namespace sandglass::regexp {

inline constexpr size_t kMaxPatternLength = 100'000;  // In UTF-16 code units.
inline constexpr int kMaxNesting = 200;               // Groups within groups.
inline constexpr uint32_t kMaxGroups = 10'000;
inline constexpr size_t kMaxCodeWords = 1 << 21;
inline constexpr size_t kMaxSubjectLength = 1 << 30;

// One bit for each letter of kFlagLetters, in that order.
enum Flag : uint8_t {
  kHasIndices = 1 << 0,
  kGlobal = 1 << 1,
  kIgnoreCase = 1 << 2,
  kMultiline = 1 << 3,
  kDotAll = 1 << 4,
  kUnicode = 1 << 5,
  kSticky = 1 << 6,
};
using Flags = uint8_t;
inline constexpr std::string_view kFlagLetters = "dgimsuy";

// Fails with `syntax` for an unknown or repeated letter, and with `unsupported` for `v`.
Result<Flags> ParseFlags(std::string_view letters);

// Is told of the engine's work in batches. A step takes a nanosecond or two, and the same call
// takes the same steps on every machine.
class Meter {
 public:
  // May suspend the caller's fiber, or throw to abandon the work.
  virtual void Charge(uint64_t steps) = 0;

 protected:
  ~Meter() = default;
};

class Host : public Meter {
 public:
  // Returns scratch space of at least `words`, which starts with a copy of `live` (a part of the
  // space returned before). It holds no pointers, and is in use until the next call or until Match
  // ends. Throws if there is no memory. Most matches need none.
  virtual std::span<uint32_t> GrowStack(std::span<const uint32_t> live, size_t words) = 0;

 protected:
  ~Host() = default;
};

struct Compiled {
  // Immutable and free of pointers, so it may be copied anywhere and shared between threads.
  std::vector<uint32_t> code;
};

// Fails with `syntax`, `unsupported` or `limit`; the failure has no location. A `meter` is charged
// the steps as they are taken. Uses about 300 KB of stack at most.
Result<Compiled> Compile(std::u16string_view source, Flags flags, Meter* meter = nullptr);

// Checks the literal /source/flags, given in UTF-8, in time proportional to its length. Fails as
// ParseFlags and Compile do, except that it does not learn the size of the code.
Result<Flags> CheckLiteral(std::string_view source, std::string_view flags);

enum class Anchor : bool {
  kSearch,  // The leftmost match at or after the start.
  kSticky,  // Only a match that begins at the start.
};

inline constexpr int32_t kUnmatched = -1;

// A view of compiled code, which must outlive it.
class Pattern {
 public:
  explicit Pattern(const uint32_t* code) : code_(code) {}

  // Counts group 0, the whole match.
  uint32_t group_count() const { return code_[0]; }
  bool has_named_groups() const;
  // Empty if the group has no name.
  std::u16string GroupName(uint32_t group) const;

  // Looks in Latin-1 or UTF-16 text from `start`, which is at most its size. After a match,
  // `captures` (2 * group_count() entries) holds each group's begin and end, or kUnmatched twice.
  // Of the flags, only i, m, s and u count: g and y are the caller's to apply.
  bool Match(std::span<const uint8_t> subject, size_t start, Anchor anchor,
             std::span<int32_t> captures, Host& host) const;
  bool Match(std::span<const char16_t> subject, size_t start, Anchor anchor,
             std::span<int32_t> captures, Host& host) const;

 private:
  const uint32_t* code_;
};

}  // namespace sandglass::regexp
