// Tests the tables and the memory that all other parts build on.
#include "tests.h"

int main(void) {
  return run_table_tests() | run_memory_tests();
}
