// The index expressions of hsgen's stream, parsed once and then evaluated. Where C would wrap
// around or read past an array, these fail the test.
#pragma once

#include "checks.h"

enum { MAX_NAMES = 64 };

// Names are numbered in the order that they are first seen. All zeros is an empty table.
typedef struct name_table {
  char names[MAX_NAMES][16];
  uint32_t count;
} name_table;

uint32_t number_of_name(name_table *table, const char *name, size_t length);

typedef struct expression {
  int kind;
  uint64_t value; // a number, or that of a name
  struct expression *operands[3];
  struct expression *next; // in a list
} expression;

// Parses a list of expressions between commas.
expression *parse_expressions(name_table *table, const char *text);
void free_expressions(expression *list);

typedef struct expression_scope {
  const uint32_t *values; // by the numbers of their names
  const sort_case *work;
  uint32_t key_bits;
  const uint32_t *worklist;
  uint32_t worklist_size;
} expression_scope;

uint64_t evaluate(const expression *tree, const expression_scope *scope);
