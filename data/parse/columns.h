/* What the columns of a CoNLL file mean, and how a row's cells become a word. */
#pragma once

#include "data/parse/parse.h"

typedef enum {
    IQ_ID,
    IQ_FORM,
    IQ_LEMMA,
    IQ_UPOS,
    IQ_POS,
    IQ_FEATS,
    IQ_NUMBER_COLUMN,
    IQ_GENDER_COLUMN,
    IQ_HEAD,
    IQ_DEPREL,
    IQ_BRACKETS,
    IQ_MISC,
    IQ_ENTITY,
    IQ_ACCENT,
    IQ_BOUNDARY,
    IQ_COREF,
    IQ_COLUMNS
} IqColumn;

typedef struct {
    int place[IQ_COLUMNS]; /* -1 for a column that the file lacks */
    int count;
    /* Where the number of columns before coreference varies, the least that a row has; else 0. */
    int least;
} IqColumns;

static inline bool iq_columns_have(const IqColumns *columns, IqColumn column)
{
    return columns->place[column] >= 0;
}

/* `names` are separated by commas or spaces. */
bool iq_columns_from_names(IqColumns *columns, const char *names, GError **error);
/* One of the known layouts, by a first row. `bracketed` says that documents open with "#begin
 * document". */
bool iq_columns_guess(IqColumns *columns, char *const *cells, bool bracketed, GError **error);
/* Checks a row's number of cells. Where that varies, a sentence's first row sets it. */
bool iq_columns_fit(IqColumns *columns, int count, bool opens_sentence, GError **error);

/* "" where the cell is _ or the column is missing. */
const char *iq_cell(const IqColumns *columns, char *const *cells, IqColumn column);
/* The unescaped value of KEY=… in the MISC column, or NULL. */
char *iq_misc_value(const IqColumns *columns, char *const *cells, const char *key);

/* The STTS tag that a row has without its own. */
const char *iq_derived_tag(IqParse *parse, const IqColumns *columns, char *const *cells);
/* Appends a word without its form and head. `*entity` carries an open name to the next row. */
void iq_word_from_cells(IqParse *parse, const IqColumns *columns, char *const *cells,
                        const char **entity);
