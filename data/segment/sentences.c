/* A sentence ends with a paragraph, with a line that was broken on purpose, or behind a final mark
 * and the closing marks after it, unless what follows goes on with it. */
#include "data/marks.h"
#include "data/segment/language.h"
#include "data/segment/segment.h"

typedef struct {
    const IqLanguage *language;
    const IqDocument *document;
    GPtrArray *words; /* with „ and “ as the only double quotation marks */
} Text;

static const char *word_at(const Text *text, int token)
{
    return token >= 0 && token < iq_len(text->words) ? text->words->pdata[token] : "";
}

static bool is_one_of(const char *word, const char *characters)
{
    return *word && !*g_utf8_next_char(word) && strstr(characters, word);
}

static bool is_closing(const Text *text, int token)
{
    const char *word = word_at(text, token);
    return is_one_of(word, "“)]") ||
           (is_one_of(word, "‘’'‹›") && !iq_token_follows_space(text->document, token));
}

static bool is_final(const char *word)
{
    return is_one_of(word, ".!?…") || g_str_has_prefix(word, "..");
}

static bool may_open(const Text *text, int token)
{
    const char *word = word_at(text, token);
    if (is_one_of(word, "„‚›(-–—") && !is_one_of(word_at(text, token + 1), "„-–—("))
        word = word_at(text, token + 1);
    return !is_closing(text, token) && !is_final(word) && !is_one_of(word, ",;:") &&
           !g_unichar_islower(g_utf8_get_char(word));
}

static bool is_listed(const Text *text, IqList list, int token)
{
    return iq_language_lists(text->language, list, word_at(text, token));
}

static bool is_number(const Text *text, int token)
{
    const char *word = word_at(text, token);
    return g_ascii_isdigit(*word) && !word[strspn(word, "0123456789.")];
}

/* A reference such as [12], which belongs to the sentence before it. */
static bool note_begins_at(const Text *text, int token)
{
    return text->language->has_notes && is_one_of(word_at(text, token), "[") &&
           is_number(text, token + 1) && is_one_of(word_at(text, token + 2), "]");
}

/* The last token before `token` that is no note and no closing mark. */
static int last_word_before(const Text *text, int token)
{
    enum {
        MOST_CLOSING = 4,
        NOTE_TOKENS = 3
    };
    while (note_begins_at(text, token - NOTE_TOKENS))
        token -= NOTE_TOKENS;
    int last = token - 1;
    while (last > token - MOST_CLOSING && is_closing(text, last))
        last--;
    return last;
}

/* As in “Why?” Ann asked, where the capital is only that of a name. */
static bool speech_tag_begins_at(const Text *text, int token)
{
    bool may_be_name = !is_listed(text, IQ_LIST_OPENERS, token) ||
                       is_listed(text, IQ_LIST_ONE_LETTER_WORDS, token);
    return is_closing(text, token - 1) && may_be_name &&
           g_unichar_isupper(g_utf8_get_char(word_at(text, token))) &&
           (is_listed(text, IQ_LIST_SPEECH_VERBS, token + 1) ||
            is_listed(text, IQ_LIST_SPEECH_VERBS, token + 2));
}

/* Without ordinals, the 1 . of a numbered list is two tokens, but still no sentence. */
static bool numbers_an_item(const Text *text, int first, int last)
{
    return !text->language->has_ordinals && last == first + 1 && is_number(text, first);
}

/* The sentence has begun at `first`. */
static bool ends_before(const Text *text, int first, int token)
{
    bool follows_word =
        g_ascii_isalnum(*word_at(text, token - 1)) && !strchr(word_at(text, token - 1), '.');
    if (follows_word || !may_open(text, token) || note_begins_at(text, token))
        return false;
    int last = last_word_before(text, token);
    const char *word = word_at(text, last);
    if (is_one_of(word_at(text, last - 1), "(["))
        return false;
    if (is_one_of(word, "!?"))
        return !speech_tag_begins_at(text, token);
    if (is_one_of(word, "."))
        return !numbers_an_item(text, first, last);
    return (is_final(word) || g_str_has_suffix(word, ".")) &&
           is_listed(text, IQ_LIST_OPENERS, token);
}

/* As in the German corpus, a clause of some length ends at a semicolon, or at a colon if a sentence
 * follows. What introduces a quotation is no part of its first clause. */
static bool clause_ends_before(const Text *text, int token, int length)
{
    enum {
        SHORTEST_CLAUSE = 7
    };
    const char *mark = word_at(text, token - 1), *next = word_at(text, token);
    return text->language->ends_clauses && length >= SHORTEST_CLAUSE &&
           (g_str_equal(mark, ";")
                ? g_unichar_islower(g_utf8_get_char(next))
                : g_str_equal(mark, ":") && is_listed(text, IQ_LIST_OPENERS, token));
}

static int width_of(const Text *text, int token)
{
    return (int)g_utf8_strlen(word_at(text, token), -1) +
           iq_token_follows_space(text->document, token);
}

/* The width of the line behind a token, from that before it. A hyphenated word starts a new one. */
static int widen(const Text *text, int token, int width)
{
    const char *word = iq_document_token(text->document, token)->text;
    const char *line_break = strpbrk(word, "\r\n");
    if (line_break)
        return (int)g_utf8_strlen(line_break + strspn(line_break, "\r\n"), -1);
    return width_of(text, token) + (iq_token_follows_breaks(text->document, token) ? 0 : width);
}

static int longest_line(const Text *text, IqRange paragraph)
{
    int longest = 0;
    for (int t = paragraph.begin, width = 0; t < paragraph.end; t++) {
        width = widen(text, t, width);
        longest = MAX(longest, width);
    }
    return longest;
}

/* In wrapped text a line ends where the next word would not fit. A much shorter one is a heading or
 * an item of a list. */
static bool broken_on_purpose(const Text *text, int token, int width, int longest)
{
    const char *last = word_at(text, token - 1);
    return may_open(text, token) && !is_one_of(last, ",:;(„") && !g_str_has_suffix(last, "-") &&
           4 * (width + width_of(text, token)) < 3 * longest;
}

static void split_paragraph(const Text *text, IqDocument *document, IqRange paragraph)
{
    int longest = longest_line(text, paragraph), width = widen(text, paragraph.begin, 0);
    for (int first = paragraph.begin, t = first + 1; t < paragraph.end; t++) {
        bool new_line = iq_token_follows_breaks(document, t) > 0;
        if (ends_before(text, first, t) || clause_ends_before(text, t, t - first) ||
            (new_line && broken_on_purpose(text, t, width, longest))) {
            iq_document_end_sentence(document, t);
            first = t;
        }
        if (g_str_equal(word_at(text, t - 1), ":") && g_str_equal(word_at(text, t), "„"))
            first = t;
        width = widen(text, t, width);
    }
    iq_document_end_sentence(document, paragraph.end);
}

void iq_segment_sentences(IqDocument *document)
{
    g_autoptr(GPtrArray) words = iq_words_with_marks(document, "„“");
    Text text = {iq_language_rules(document->language), document, words};
    for (int begin = 0, end = 1; end <= iq_len(words); end++)
        if (end == iq_len(words) || iq_token_follows_breaks(document, end) > 1) {
            split_paragraph(&text, document, (IqRange){begin, end});
            begin = end;
        }
}
