// What clang calls in place of setjmp() and longjmp(), which zig's C library for WASI lacks. The
// names and layouts are those of WebAssembly's tool conventions.
//
// A jump is thrown as an exception. Each function that has called setjmp() catches it, asks whether
// the jump is to this very call of itself, and throws it on if not.
#include <setjmp.h>
#include <stdint.h>

typedef struct landing {
  void *call;     // an address that only this call of the function has
  uint32_t label; // which setjmp() within the function; never 0
  struct {
    void *landing;
    int value;
  } thrown;
} landing;

_Static_assert(sizeof(landing) <= sizeof(jmp_buf), "it lies in the caller's jmp_buf");

enum { LONG_JUMP_TAG = 1 }; // 0 is for the exceptions of C++

void __wasm_setjmp(landing *place, uint32_t label, void *call);
uint32_t __wasm_setjmp_test(const landing *place, const void *call);
void __wasm_longjmp(landing *place, int value);

void __wasm_setjmp(landing *place, uint32_t label, void *call) {
  place->call = call;
  place->label = label;
}

uint32_t __wasm_setjmp_test(const landing *place, const void *call) {
  return place->call == call ? place->label : 0;
}

void __wasm_longjmp(landing *place, int value) {
  place->thrown.landing = place;
  place->thrown.value = value ? value : 1;
  __builtin_wasm_throw(LONG_JUMP_TAG, &place->thrown);
}
