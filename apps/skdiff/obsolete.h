// Tells which PNG files among a suite's goldens have lost their case.
//
// Not every PNG without a case is such a golden picture, and --prune deletes them, so a file is
// spared if anything in the suite may need it: if it is a mask, or a golden picture under another
// name; if a document asks for it while it loads; or if a document or style sheet so much as
// mentions its name, as one may in a part that is not drawn under these options.
#pragma once

#include "skdiff/cases.h"

// Puts the list's strays into a set, which starts as all zeros and ends with app_outputs_free().
bool index_strays(app_outputs *strays, case_list *list, app_error *error);

// Spares the file at `path`, if it is in the set. Any thread may call this.
void spare_stray(const app_outputs *strays, const char *path);

// Once the cases have run, makes cases of the strays that were not spared, and drops the others.
// The set cannot be used afterwards.
void adopt_strays(case_list *list, const diff_options *options);
