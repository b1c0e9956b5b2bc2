#include "expression.h"

#include "support/test.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// A binary operator's kind is its first character, unless that is taken.
enum { NUMBER = 256, NAME, KEY, SEGMENT_WORD, WORKLIST_ENTRY, BOTH, AT_MOST, SHIFT_RIGHT };

// C's, with each before those that begin it.
static const struct binary_operator {
  const char *text;
  int kind, precedence;
} operators[] = {{"&&", BOTH, 1}, {"|", '|', 2},      {"^", '^', 3},          {"&", '&', 4},
                 {"==", '=', 5},  {"<=", AT_MOST, 6}, {">>", SHIFT_RIGHT, 7}, {"<", '<', 6},
                 {">", '>', 6},   {"+", '+', 8},      {"-", '-', 8},          {"*", '*', 9},
                 {"/", '/', 9},   {NULL, 0, 0}};

typedef struct parser {
  name_table *table;
  const char *at;
} parser;

uint32_t number_of_name(name_table *table, const char *name, size_t length) {
  assert_true(length && length < sizeof table->names[0]);
  for (uint32_t i = 0; i < table->count; i++)
    if (strncmp(table->names[i], name, length) == 0 && !table->names[i][length])
      return i;
  assert_true(table->count < MAX_NAMES);
  memcpy(table->names[table->count], name, length);
  return table->count++;
}

static bool take(parser *from, const char *text) {
  from->at += strspn(from->at, " ");
  const bool found = strncmp(from->at, text, strlen(text)) == 0;
  from->at += found ? strlen(text) : 0;
  return found;
}

static expression *node(int kind, uint64_t value, expression *first, expression *second) {
  expression *made = test_malloc(sizeof *made);
  *made = (expression){kind, value, {first, second}, NULL};
  return made;
}

static expression *parse_choice(parser *from);

static expression *parse_until(parser *from, const char *closing) {
  expression *inside = parse_choice(from);
  assert_true(take(from, closing));
  return inside;
}

static expression *parse_operand(parser *from) {
  if (take(from, "("))
    return parse_until(from, ")");
  if (take(from, "keys["))
    return node(KEY, 0, parse_until(from, "]"), NULL);
  if (take(from, "segments["))
    return node(SEGMENT_WORD, 0, parse_until(from, "]"), NULL);
  if (take(from, "worklist["))
    return node(WORKLIST_ENTRY, 0, parse_until(from, "]"), NULL);
  const char *word = from->at;
  while (isalnum(*from->at) || *from->at == '_' || *from->at == '.')
    from->at++;
  if (isdigit(*word))
    return node(NUMBER, strtoul(word, NULL, 10), NULL, NULL);
  return node(NAME, number_of_name(from->table, word, (size_t)(from->at - word)), NULL, NULL);
}

static expression *parse_binary(parser *from, int least_precedence) {
  expression *left = parse_operand(from);
  for (;;) {
    parser ahead = *from;
    const struct binary_operator *found = operators;
    while (found->text && !take(&ahead, found->text))
      found++;
    if (found->precedence < least_precedence)
      return left;
    *from = ahead;
    left = node(found->kind, 0, left, parse_binary(from, found->precedence + 1));
  }
}

static expression *parse_choice(parser *from) {
  expression *condition = parse_binary(from, 1);
  if (!take(from, "?"))
    return condition;
  expression *choice = node('?', 0, condition, parse_until(from, ":"));
  choice->operands[2] = parse_choice(from);
  return choice;
}

expression *parse_expressions(name_table *table, const char *text) {
  parser from = {table, text};
  expression *list = parse_choice(&from);
  for (expression *last = list; take(&from, ","); last = last->next)
    last->next = parse_choice(&from);
  assert_string_equal(from.at, "");
  return list;
}

void free_expressions(expression *list) {
  if (!list)
    return;
  for (int i = 0; i < 3; i++)
    free_expressions(list->operands[i]);
  free_expressions(list->next);
  test_free(list);
}

static uint64_t apply(int kind, uint64_t left, uint64_t right) {
  switch (kind) {
  case '|':
    return left | right;
  case '^':
    return left ^ right;
  case '&':
    return left & right;
  case '=':
    return left == right;
  case AT_MOST:
    return left <= right;
  case '<':
    return left < right;
  case '>':
    return left > right;
  case SHIFT_RIGHT:
    return right < 32 ? left >> right : UINT64_MAX;
  case '+':
    return left + right;
  case '-':
    return left - right;
  case '*':
    return left * right;
  default:
    return right ? left / right : UINT64_MAX;
  }
}

uint64_t evaluate(const expression *tree, const expression_scope *scope) {
  if (tree->kind == NUMBER || tree->kind == NAME)
    return tree->kind == NUMBER ? tree->value : scope->values[tree->value];
  const sort_case *work = scope->work;
  const uint64_t left = evaluate(tree->operands[0], scope);
  switch (tree->kind) {
  case '?':
    return evaluate(tree->operands[left ? 1 : 2], scope);
  case BOTH:
    return left && evaluate(tree->operands[1], scope);
  case KEY:
    assert_true(left < work->key_count);
    return key_at(work, scope->key_bits, left);
  case SEGMENT_WORD:
    assert_true(left / 2 < work->segment_count);
    return work->segments[left];
  case WORKLIST_ENTRY:
    assert_true(left < scope->worklist_size);
    return scope->worklist[left];
  default: {
    const uint64_t result = apply(tree->kind, left, evaluate(tree->operands[1], scope));
    if (result > UINT32_MAX)
      fail_msg("an index wraps around at '%c'", tree->kind);
    return result;
  }
  }
}
