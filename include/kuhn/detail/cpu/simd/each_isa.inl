// Includes KUHN_ISA_BODY once for each instruction set, in that set's namespace. In the body,
// KUHN_ISA precedes every function. Lambdas do not inherit it, so bodies have none.

#if defined(KUHN_X86)
namespace kuhn::detail::cpu::avx512 {
#define KUHN_ISA KUHN_TARGET_AVX512
#include KUHN_ISA_BODY
#undef KUHN_ISA
}  // namespace kuhn::detail::cpu::avx512

namespace kuhn::detail::cpu::avx2 {
#define KUHN_ISA KUHN_TARGET_AVX2
#include KUHN_ISA_BODY
#undef KUHN_ISA
}  // namespace kuhn::detail::cpu::avx2
#endif

#if defined(KUHN_NEON)
namespace kuhn::detail::cpu::neon {
#define KUHN_ISA
#include KUHN_ISA_BODY
#undef KUHN_ISA
}  // namespace kuhn::detail::cpu::neon
#endif

// Beside a vector set the scalar one is hardly ever run, and optimising it would take longest.
namespace kuhn::detail::cpu::scalar {
#if defined(KUHN_X86) || defined(KUHN_NEON)
#define KUHN_ISA __attribute__((cold))
#else
#define KUHN_ISA
#endif
#pragma push_macro("KUHN_UNROLL")
#undef KUHN_UNROLL
#define KUHN_UNROLL
#include KUHN_ISA_BODY
#pragma pop_macro("KUHN_UNROLL")
#undef KUHN_ISA
}  // namespace kuhn::detail::cpu::scalar
#undef KUHN_ISA_BODY
