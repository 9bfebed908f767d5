#include "stack_switch.hpp"

namespace standin::detail {

#ifdef __x86_64__

// swapcontext makes a system call at every switch, and __builtin_longjmp unbalances the processor's
// return predictor, so that every return after a switch is mispredicted.
asm(R"(
  .pushsection .text
  .globl standin_switch_stack
  .hidden standin_switch_stack
  .type standin_switch_stack, @function
standin_switch_stack:
  .irp saved, rbp, rbx, r12, r13, r14, r15
  push %\saved
  .endr
  mov %rsp, (%rdi)
  mov (%rsi), %rax
  mov 0(%rax), %r15
  mov 8(%rax), %r14
  mov 16(%rax), %r13
  mov 24(%rax), %r12
  mov 32(%rax), %rbx
  mov 40(%rax), %rbp
  lea 48(%rax), %rsp
  ret
  .size standin_switch_stack, . - standin_switch_stack
  .popsection
)");

void prepare_stack(saved_place& place, char* bottom, std::size_t bytes, void (*entry)()) {
  struct first_frame {
    void* registers[6];
    void (*return_to)();
    void* caller_of_entry;  // null ends backtraces, and gives `entry` the alignment of a call
  };
  auto* frame = reinterpret_cast<first_frame*>(bottom + bytes) - 1;
  *frame = {{}, entry, nullptr};
  place = frame;
}

#else

void standin_switch_stack(saved_place* from, const saved_place* to) { swapcontext(from, to); }

void prepare_stack(saved_place& place, char* bottom, std::size_t bytes, void (*entry)()) {
  getcontext(&place);
  place.uc_stack.ss_sp = bottom;
  place.uc_stack.ss_size = bytes;
  place.uc_link = nullptr;
  makecontext(&place, entry, 0);
}

#endif

}  // namespace standin::detail
