/* The sentence under a table that says where its figures come from. */
#pragma once

#include "metrics/report/system.h"

void iq_append_origin(GString *note, const GPtrArray *systems);
