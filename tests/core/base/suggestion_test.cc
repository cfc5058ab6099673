#include "core/base/suggestion.h"

#include <gtest/gtest.h>

namespace sandglass {
namespace {

TEST(DidYouMean, NamesOnlyACloseCandidate) {
  const std::string_view tools[] = {"Tickets.get", "Tickets.search", "Tickets.searchAll"};
  EXPECT_EQ(DidYouMean("Tickets.serch", tools), " Did you mean Tickets.search?");
  EXPECT_EQ(DidYouMean("Tickets.gte", tools), " Did you mean Tickets.get?");
  EXPECT_EQ(DidYouMean("tickets.search_all", tools), " Did you mean Tickets.searchAll?");
  EXPECT_EQ(DidYouMean("Tickets.put", tools), "");
  EXPECT_EQ(DidYouMean("", tools), "");
  EXPECT_EQ(DidYouMean(std::string(10'000, 'a'), tools), "");
}

}  // namespace
}  // namespace sandglass
