#include "core/safescript/polynomial.h"

#include <algorithm>
#include <array>
#include <compare>
#include <tuple>

#include "core/safescript/limits.h"
#include "core/vm/number_text.h"

namespace sandglass::safescript {
namespace {

bool Precedes(const Term& a, const Term& b) {
  return std::lexicographical_compare(a.variables.begin(), a.variables.end(), b.variables.begin(),
                                      b.variables.end());
}

// English collation has punctuation, digits and then letters of either case.
constexpr std::array<char, 256> kCollationRanks = [] {
  constexpr std::string_view kPunctuation = "_-:.() *";
  std::array<char, 256> ranks{};
  for (size_t c = 0; c < ranks.size(); ++c) {
    ranks[c] = static_cast<char>(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
  }
  for (size_t i = 0; i < kPunctuation.size(); ++i) ranks[kPunctuation[i]] = static_cast<char>(i);
  return ranks;
}();

// Case matters only in a tie, where the lower comes first.
bool CollatesBefore(std::string_view a, std::string_view b) {
  const auto by_rank = [](unsigned char x, unsigned char y) {
    return kCollationRanks[x] <=> kCollationRanks[y];
  };
  const auto order =
      std::lexicographical_compare_three_way(a.begin(), a.end(), b.begin(), b.end(), by_rank);
  return std::is_eq(order) ? a > b : std::is_lt(order);
}

}  // namespace

uint32_t Polynomial::Degree() const {
  size_t degree = 0;
  for (const Term& term : terms) degree = std::max(degree, term.variables.size());
  return degree;
}

void Algebra::Sum::Add(const Polynomial& addend, double factor) {
  if (addend.is_zero() || factor == 0) return;
  if (addend.constant != 0) constant_ += addend.constant * factor;
  if (addend.terms.empty()) return;
  if (!algebra_.Spend(addend.terms.size())) constant_ = HUGE_VAL;
  if (constant_ == HUGE_VAL) return;
  for (const Term& term : addend.terms) {
    algebra_.pending_.push_back({term.coefficient * factor, term.variables});
  }
}

Polynomial Algebra::Variable(uint32_t variable) {
  return {0, {arena_.New<Term>(Term{1, {arena_.New<uint32_t>(variable), 1}}), 1}};
}

Polynomial Algebra::Add(const Polynomial& a, const Polynomial& b) {
  if (a.terms.empty() || b.terms.empty()) {
    const Polynomial sum{a.constant + b.constant, a.terms.empty() ? b.terms : a.terms};
    return sum.is_unknown() ? Polynomial::Unknown() : sum;
  }
  Sum sum(*this);
  sum.Add(a);
  sum.Add(b);
  return sum.Finish();
}

Polynomial Algebra::Scale(const Polynomial& a, double factor) {
  if (factor == 1) return a;
  Sum sum(*this);
  sum.Add(a, factor);
  return sum.Finish();
}

Polynomial Algebra::Multiply(const Polynomial& a, const Polynomial& b) {
  if (a.terms.empty()) return a.constant == 1 ? b : Scale(b, a.constant);
  if (b.terms.empty()) return Scale(a, b.constant);
  const size_t degree = a.Degree() + b.Degree();
  if (degree > kMaxPolynomialDegree || !Spend(a.terms.size() * b.terms.size() * degree)) {
    return Polynomial::Unknown();
  }
  Sum sum(*this);
  sum.Add(a, b.constant);
  sum.Add({0, b.terms}, a.constant);
  for (const Term& left : a.terms) {
    for (const Term& right : b.terms) {
      const auto variables =
          arena_.NewArray<uint32_t>(left.variables.size() + right.variables.size());
      std::merge(left.variables.begin(), left.variables.end(), right.variables.begin(),
                 right.variables.end(), variables.begin());
      pending_.push_back({left.coefficient * right.coefficient, variables});
    }
  }
  return sum.Finish();
}

Polynomial Algebra::Cover(const Polynomial& a, const Polynomial& b) {
  if (a.is_zero() || b.is_zero()) return a.is_zero() ? b : a;
  if (!Spend(a.terms.size() + b.terms.size())) return Polynomial::Unknown();
  const size_t mark = pending_.size();
  pending_.insert(pending_.end(), a.terms.begin(), a.terms.end());
  pending_.insert(pending_.end(), b.terms.begin(), b.terms.end());
  return Collect(std::max(a.constant, b.constant), mark, /*greatest=*/true);
}

bool Algebra::Covers(const Polynomial& a, const Polynomial& b) {
  if (a.is_unknown()) return true;
  if (a.constant < b.constant || !Spend(b.terms.size())) return false;
  return std::all_of(b.terms.begin(), b.terms.end(), [&](const Term& term) {
    const auto like = std::lower_bound(a.terms.begin(), a.terms.end(), term, Precedes);
    return like != a.terms.end() && !Precedes(term, *like) && like->coefficient >= term.coefficient;
  });
}

Polynomial Algebra::Collect(double constant, size_t mark, bool greatest) {
  if (pending_.size() == mark) return {constant};
  std::sort(pending_.begin() + mark, pending_.end(), Precedes);
  size_t end = mark;
  for (size_t i = mark; i < pending_.size(); ++i) {
    const Term term = pending_[i];
    if (end == mark || Precedes(pending_[end - 1], term)) {
      pending_[end++] = term;
    } else {
      double& merged = pending_[end - 1].coefficient;
      merged = greatest ? std::max(merged, term.coefficient) : merged + term.coefficient;
    }
    if (pending_[end - 1].coefficient == HUGE_VAL) constant = HUGE_VAL;
  }
  Polynomial result{constant};
  if (!result.is_unknown())
    result.terms = arena_.Copy(std::span<const Term>(pending_).subspan(mark, end - mark));
  pending_.resize(mark);
  return result;
}

std::string Algebra::Print(const Polynomial& polynomial,
                           const std::function<std::string(uint32_t)>& name_of) {
  constexpr std::string_view kUnknown = "unknown";
  if (polynomial.is_unknown()) return std::string(kUnknown);
  NumberBuffer buffer;
  std::vector<std::pair<std::string, double>> terms;  // The variables, and the coefficient.
  terms.reserve(polynomial.terms.size());
  std::vector<std::string> names;
  for (const Term& term : polynomial.terms) {
    names.clear();
    for (const uint32_t variable : term.variables) {
      if (!Spend(1 + names.emplace_back(name_of(variable)).size() / 4))
        return std::string(kUnknown);
    }
    std::sort(names.begin(), names.end());
    std::string product = std::move(names[0]);
    for (const std::string& name : std::span(names).subspan(1)) product.append(" * ").append(name);
    terms.emplace_back(std::move(product), term.coefficient);
  }
  std::sort(terms.begin(), terms.end(),
            [](const auto& a, const auto& b) { return CollatesBefore(a.first, b.first); });
  std::string text;
  if (polynomial.constant != 0 || terms.empty()) text = FormatNumber(polynomial.constant, buffer);
  for (const auto& [product, coefficient] : terms) {
    if (!text.empty()) text += " + ";
    if (coefficient != 1) text.append(FormatNumber(coefficient, buffer)).append(" * ");
    text += product;
  }
  return text;
}

}  // namespace sandglass::safescript
