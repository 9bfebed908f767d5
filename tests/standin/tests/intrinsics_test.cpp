#include <cfloat>
#include <climits>

#include "support.hpp"

TEST_CASE("bit intrinsics match CUDA's at the edges") {
  CHECK(__clz(0) == 32);
  CHECK(__clzll(1) == 63);
  CHECK(__ffs(0) == 0);
  CHECK(__brev(0x80000006U) == 0x60000001U);
  CHECK(__fns(0xaaaaaaaaU, 3, 1) == 3);
  CHECK(__fns(0xaaaaaaaaU, 2, 2) == 5);
  CHECK(__fns(0xaaaaaaaaU, 2, -1) == 1);
  CHECK(__fns(0xaaaaaaaaU, 2, -2) == 0xffffffffU);
  CHECK(__fns(0xaaaaaaaaU, 2, 0) == 0xffffffffU);
  CHECK(__float_as_uint(-0.0F) == 0x80000000U);
  CHECK(__double2hiint(1.0) == 0x3ff00000);
  CHECK(__hiloint2double(__double2hiint(-0.3), __double2loint(-0.3)) == -0.3);
}

TEST_CASE("directed rounding brackets the exact value") {
  CHECK(double{__double2float_rd(0.1)} < 0.1);
  CHECK(__double2float_ru(0.1) == nextafterf(__double2float_rd(0.1), 1));
  CHECK(__double2float_rd(1e300) == FLT_MAX);
  CHECK(__double2float_ru(1e300) == INFINITY);
  CHECK(__fadd_rd(1, 1e-20F) == 1);
  CHECK(__fadd_ru(1, 1e-20F) == 1 + FLT_EPSILON);
  CHECK(__dsub_rz(1, 1e-40) == 1 - DBL_EPSILON / 2);
  CHECK(__fmaf_ru(1e-20F, 1e-10F, 1) == 1 + FLT_EPSILON);
  CHECK(__ll2double_rd(LLONG_MAX) == 0x1p63 - 1024);
  CHECK(__ull2double_rd(ULLONG_MAX) == 0x1p64 - 2048);
  CHECK(__fadd_rn(1, -1e-20F) == 1);
}

TEST_CASE("atomics combine every thread's value") {
  const device_ints cells(8);
  launch(
      {3, 10},
      [](int* out) {
        const int rank = thread_rank();
        atomicAdd(reinterpret_cast<unsigned long long*>(out), 1ULL << 32 | 2);
        atomicMin(out + 2, -rank);
        atomicMax(out + 3, rank);
        atomicOr(out + 4, 1 << rank);
        if (atomicCAS(out + 5, 0, 7) == 0) increment(out + 6);
        if (atomicExch(out + 7, 1) == 0) increment(out + 6);
      },
      cells.data());
  CHECK(cells.to_host() == std::vector{60, 30, -9, 9, 1023, 7, 2, 1});
}
