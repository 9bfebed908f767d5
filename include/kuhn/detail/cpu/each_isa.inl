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

#define KUHN_ISA
#if defined(KUHN_NEON)
namespace kuhn::detail::cpu::neon {
#include KUHN_ISA_BODY
}  // namespace kuhn::detail::cpu::neon
#endif

namespace kuhn::detail::cpu::scalar {
#include KUHN_ISA_BODY
}  // namespace kuhn::detail::cpu::scalar
#undef KUHN_ISA
#undef KUHN_ISA_BODY
