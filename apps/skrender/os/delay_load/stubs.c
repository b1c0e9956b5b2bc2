// Delay loading, for x86-64 Linux: what /DELAYLOAD does on Windows, and GNU's linker lacks.
//
// Loading all of libskrender's libraries takes nearly as long as the whole command does for an
// icon, and most documents need few of them. So the command defines a stub for each function that
// libskrender calls in them, and the linker then finds no need for the libraries themselves. A stub
// jumps through a pointer. At first that leads to code which loads the library, points it at the
// real function, and goes on to that. No other code knows of this.
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct delayed_function {
  void *_Atomic target;
  const char *name, *soname;
} delayed_function;

void *bind_delayed_function(delayed_function *function);

// Threads may race here, and then store the same address. The caller is in the middle of a call
// that cannot fail, so a missing library ends the process, as it would have at the start.
void *bind_delayed_function(delayed_function *function) {
  void *library = dlopen(function->soname, RTLD_LAZY);
  void *target = library ? dlsym(library, function->name) : NULL;
  if (!target) {
    (void)fprintf(stderr, "skrender: cannot load a library: %s\n", dlerror());
    _Exit(EXIT_FAILURE);
  }
  atomic_store(&function->target, target);
  return target;
}

// Binds the delayed_function in r11 and jumps to it, with the arguments as they were. The seven
// pushes and the return address leave the stack aligned to 16 bytes.
__asm__(".pushsection .text\n"
        "bind_and_jump:\n"
        "  .irp register, rdi, rsi, rdx, rcx, r8, r9, rax\n"
        "    push %\\register\n"
        "  .endr\n"
        "  sub $128, %rsp\n"
        "  .irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "    movaps %xmm\\n, 16 * \\n(%rsp)\n"
        "  .endr\n"
        "  mov %r11, %rdi\n"
        "  call bind_delayed_function\n"
        "  mov %rax, %r11\n"
        "  .irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "    movaps 16 * \\n(%rsp), %xmm\\n\n"
        "  .endr\n"
        "  add $128, %rsp\n"
        "  .irp register, rax, r9, r8, rcx, rdx, rsi, rdi\n"
        "    pop %\\register\n"
        "  .endr\n"
        "  jmp *%r11\n"
        ".popsection");

// Defines the stub, and its delayed_function at the label 2.
#define DELAYED(name, soname)                                                                      \
  __asm__(".pushsection .text\n"                                                                   \
          ".globl " #name "; .hidden " #name "; .type " #name ", @function\n" #name ":\n"          \
          "   endbr64; jmp *2f(%rip)\n"                                                            \
          "1: endbr64; lea 2f(%rip), %r11; jmp bind_and_jump\n"                                    \
          ".section .data; .balign 8\n"                                                            \
          "2: .quad 1b, 3f, 4f\n"                                                                  \
          ".section .rodata\n"                                                                     \
          "3: .string \"" #name "\"\n"                                                             \
          "4: .string \"" soname "\"\n"                                                            \
          ".popsection")

#include "delayed_functions.inc"
