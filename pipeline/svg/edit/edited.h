// What the layers above may ask about a document's edits.
#pragma once

#include <skrender/document.h>

// Whether any call of skrender/edit.h has been made on it.
bool skr_document_is_live(const skr_document *document);
