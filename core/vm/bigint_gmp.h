// BigInts as GMP's integers, for the files that implement bigint.h.

#pragma once

#include <gmp.h>

#include <algorithm>
#include <type_traits>

#include "core/vm/bigint.h"

namespace sandglass {

static_assert(std::is_same_v<mp_limb_t, uint64_t>);

inline const mp_limb_t* LimbsOf(const BigInt* number) {
  return number->limbs().data();
}

// Reads a BigInt's own limbs.
class GmpView {
 public:
  explicit GmpView(const BigInt* number) {
    // GMP may read the first limb even of zero.
    static constexpr mp_limb_t kZero = 0;
    const mp_size_t size = number->extent;
    mpz_roinit_n(view_, size == 0 ? &kZero : LimbsOf(number), number->negative() ? -size : size);
  }

  mpz_srcptr get() const { return view_; }

 private:
  mpz_t view_;
};

// An integer for GMP to write, in memory of its own.
class GmpResult {
 public:
  GmpResult() { mpz_init(integer_); }
  GmpResult(const GmpResult&) = delete;
  GmpResult& operator=(const GmpResult&) = delete;
  ~GmpResult() { mpz_clear(integer_); }

  mpz_ptr get() { return integer_; }
  BigInt* ToBigInt(Vm& vm) const {
    BigInt* copy = BigInt::Allocate(vm, mpz_size(integer_), mpz_sgn(integer_) < 0);
    std::copy_n(mpz_limbs_read(integer_), copy->extent, copy->mutable_limbs());
    return copy->Trim(vm);
  }

 private:
  mpz_t integer_;
};

}  // namespace sandglass
