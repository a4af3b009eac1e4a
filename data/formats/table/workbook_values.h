/* How a workbook spells its strings, numbers and dates. */
#pragma once

#include "base/json.h"

/* Between text and the form "_x000D_", which stands for what XML cannot hold. */
char *iq_xlsx_unescape(const char *text);
char *iq_xlsx_escape(const char *text);

/* Whether a number format shows a date or time. `code` is NULL for one that is built in. */
bool iq_xlsx_is_date_format(int id, const char *code);
/* Days count from 1900, or on old Macs from 1904. Either may give a string, for what is no number.
 */
cJSON *iq_xlsx_date(const char *days, bool from_1904);
cJSON *iq_xlsx_number(const char *digits);
