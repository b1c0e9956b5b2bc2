// Deleting a golden picture whose case is gone.
#pragma once

#include "skdiff/cases.h"

// It fails, and deletes nothing, if the file may still be needed.
bool delete_lone_golden(const case_list *list, const diff_options *options, const test_case *test,
                        app_error *error);
