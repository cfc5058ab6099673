// Polynomials with positive coefficients, for complexity and for the bound on host calls. One that
// grows too large becomes unknown, and so does all that is made from it.

#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/base/arena.h"
#include "core/safescript/compile_error.h"

namespace sandglass::safescript {

struct Term {
  double coefficient;
  std::span<const uint32_t> variables;  // Sorted, not empty, and repeated for a power.
};

// Immutable, and cheap to copy.
struct Polynomial {
  static Polynomial Unknown() { return {HUGE_VAL}; }

  bool is_unknown() const { return constant == HUGE_VAL; }
  bool is_zero() const { return constant == 0 && terms.empty(); }
  uint32_t Degree() const;

  double constant = 0;
  std::span<const Term> terms;  // Sorted by their variables, which are distinct.
};

class Algebra {
 public:
  // What it returns lives in `arena`.
  Algebra(Arena& arena, size_t steps) : arena_(arena), budget_(steps), pending_(arena.resource()) {}

  // A sum of many, in time close to linear. Sums may nest, if the inner one is finished first.
  class Sum {
   public:
    explicit Sum(Algebra& algebra) : algebra_(algebra), mark_(algebra.pending_.size()) {}

    void Add(const Polynomial& addend, double factor = 1);
    Polynomial Finish() { return algebra_.Collect(constant_, mark_, /*greatest=*/false); }

   private:
    Algebra& algebra_;
    size_t mark_;
    double constant_ = 0;
  };

  Polynomial Variable(uint32_t variable);
  Polynomial Add(const Polynomial& a, const Polynomial& b);
  Polynomial Scale(const Polynomial& a, double factor);
  Polynomial Multiply(const Polynomial& a, const Polynomial& b);
  // Has the greater coefficient of each term, so it is never less than either.
  Polynomial Cover(const Polynomial& a, const Polynomial& b);
  // Whether `a` is its own cover with `b`.
  bool Covers(const Polynomial& a, const Polynomial& b);

  // Replaces each variable with what `value_of` gives for it.
  template <typename ValueOf>
  Polynomial Substitute(const Polynomial& polynomial, const ValueOf& value_of) {
    if (polynomial.terms.empty()) return polynomial;
    Sum sum(*this);
    sum.Add({polynomial.constant});
    for (const Term& term : polynomial.terms) {
      if (!budget_.Spend(term.variables.size())) {
        sum.Add(Polynomial::Unknown());
        break;
      }
      Polynomial product{1};
      for (const uint32_t variable : term.variables)
        product = Multiply(product, value_of(variable));
      sum.Add(product, term.coefficient);
    }
    return sum.Finish();
  }

  // Terms in alphabetical order, the constant first: "1 + 2 * a * b". Or "unknown".
  std::string Print(const Polynomial& polynomial,
                    const std::function<std::string(uint32_t)>& name_of);

  bool Spend(size_t steps) { return budget_.Spend(steps); }

 private:
  // Merges the like terms of pending_ from `mark` on, and removes them.
  Polynomial Collect(double constant, size_t mark, bool greatest);

  Arena& arena_;
  StepBudget budget_;
  std::pmr::vector<Term> pending_;
};

}  // namespace sandglass::safescript
