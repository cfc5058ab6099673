#include "core/base/source_text.h"

#include <gtest/gtest.h>

namespace sandglass {
namespace {

TEST(SourceText, EveryLineEndingCountsOnce) {
  for (const std::string ending : {"\n", "\r\n", "\r"}) {
    const std::string source = "one" + ending + "two x" + ending + "three";
    const Failure failure = FailureAt(ErrorCode::kSyntax, "", source, source.find('x'));
    EXPECT_EQ(failure.location.line, 2);
    EXPECT_EQ(failure.location.column, 5);
    EXPECT_EQ(failure.source_line, "two x");
  }
}

TEST(SourceText, ColumnsCountCodePoints) {
  const std::string source = "'é😀' x";
  EXPECT_EQ(Locate(source, source.find('x')).column, 6);
}

TEST(SourceText, LongLinesAreCutBetweenCodePoints) {
  std::string source = "x";
  for (int i = 0; i < 1000; ++i) source += "é";
  EXPECT_EQ(FailureAt(ErrorCode::kSyntax, "", source, 0).source_line.size(), 999);
}

}  // namespace
}  // namespace sandglass
