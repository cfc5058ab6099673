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

TEST(DidYouMean, AllowsThreeEditsAnywhereInALongName) {
  const std::string middle = "the_quick_brown_fox_jumps_over_the_lazy_dog";
  const auto are_close = [](std::string_view name, std::string_view candidate) {
    return !DidYouMean(name, {&candidate, 1}).empty();
  };
  EXPECT_TRUE(are_close("123" + middle, middle));
  EXPECT_TRUE(are_close(middle, "123" + middle));
  EXPECT_TRUE(are_close(middle + "123", middle));
  EXPECT_TRUE(are_close("1" + middle + "ab", middle + "ba2"));
  EXPECT_TRUE(are_close(std::string(100, 'a'), std::string(103, 'a')));
  EXPECT_FALSE(are_close("1234" + middle, middle));
  EXPECT_FALSE(are_close("12" + middle, middle + "34"));
  EXPECT_FALSE(are_close("123" + middle + "ab", middle + "ba"));
}

}  // namespace
}  // namespace sandglass
