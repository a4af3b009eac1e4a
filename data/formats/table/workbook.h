/* The cells of an .xlsx file, which is a zip archive of XML, a row at a time. */
#pragma once

#include "data/formats/table/sheet.h"

typedef struct IqWorkbook IqWorkbook;

IqWorkbook *iq_workbook_open(GBytes *zip, GError **error);
void iq_workbook_free(IqWorkbook *workbook);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqWorkbook, iq_workbook_free)

int iq_workbook_sheets(const IqWorkbook *workbook);
/* Goes to the top of a sheet, and lends its name. */
const char *iq_workbook_turn_to(IqWorkbook *workbook, int sheet);
/* Sets `*row` to the next that the sheet stores, or to NULL at its end, and `*number` to the number
 * that a spreadsheet shows beside it. A date becomes a string as in ISO 8601. */
bool iq_workbook_read_row(IqWorkbook *workbook, GPtrArray **row, int *number, GError **error);
