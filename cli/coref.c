#include "api/journal.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/describer.h"
#include "cli/destination.h"
#include "cli/parses.h"
#include "coref/table.h"
#include "coref/train.h"
#include "data/parse/pairing.h"

enum {
    USUAL_FOLDS = 10
};

/* The mentions move to the new parse's words. */
static bool replace_parses(GPtrArray *corpus, const char *path, GError **error)
{
    g_autoptr(IqPairing) pairing = iq_pairing_open(path, (IqConllOptions){0}, error);
    for (int d = 0; pairing && d < iq_len(corpus); d++) {
        IqParse *old = corpus->pdata[d], *parse = iq_pairing_take(pairing, old->document, error);
        if (!parse)
            return false;
        iq_pairing_carry(old, parse);
        corpus->pdata[d] = parse;
        iq_parse_free(old);
    }
    return pairing != NULL;
}

static GPtrArray *load_corpus(char *const *inputs, const ParseOptions *options, GError **error)
{
    g_autoptr(GPtrArray) corpus =
        iq_conll_load((const char *const *)inputs, conll_options(options), error);
    long mentions = 0;
    for (int d = 0; corpus && d < iq_len(corpus); d++) {
        const IqParse *parse = corpus->pdata[d];
        if (!parse->mentions) {
            iq_fail_input(error, "%s: there is no column of coreference", parse->document->origin);
            return NULL;
        }
        mentions += parse->mentions->len;
    }
    if (corpus && mentions == 0)
        iq_fail_input(error, "%s: there are no mentions", *inputs);
    return mentions > 0 ? g_steal_pointer(&corpus) : NULL;
}

static bool check_folds(int folds, const GPtrArray *corpus, GError **error)
{
    return (folds >= 2 && folds <= iq_len(corpus)) ||
           fail_usage(error, "--folds must be from 2 to the number of documents, which is %u",
                      corpus->len);
}

static void print_scores(const GArray *documents, bool as_json, FILE *stream)
{
    IqChainScores sum = iq_chain_scores_sum(documents);
    g_autofree char *text = iq_chain_scores_text(&sum, as_json);
    fprintf(stream, "%s\n", text);
}

static bool command_coref_train(char ***arguments, GError **error)
{
    g_auto(ParseOptions) input = {0};
    g_autofree char *output = NULL, *parses = NULL;
    g_auto(GStrv) features = NULL;
    int folds = G_MININT;
    gboolean as_json = FALSE;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write the model here", "OUT"},
        {"folds", 0, 0, G_OPTION_ARG_INT, &folds,
         "Print the scores of N-fold cross-validation by document", "N"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print them as JSON, in fractions"},
        {"parses", 0, 0, G_OPTION_ARG_FILENAME, &parses, "Use these parses, not the corpus's own",
         "P"},
        {"prosody", 0, 0, G_OPTION_ARG_STRING_ARRAY, &features,
         "Add a prosodic feature, such as nuclear-presence:short", "F"},
        PARSE_ENTRIES(&input),
        {NULL},
    };
    if (!parse_options(arguments, "CORPUS…",
                       "Trains a resolver on parses whose last column is coreference.", entries,
                       NULL, error))
        return false;
    char **inputs = *arguments + 1;
    if (!*inputs || (!output && folds == G_MININT))
        return fail_usage(error, "name a corpus, and give -o or --folds");
    IqProsodyChoice prosody = {0};
    for (char **feature = features; feature && *feature; feature++)
        if (!iq_prosody_choose(&prosody, *feature, error))
            return false;
    g_autoptr(GPtrArray) corpus =
        destination_check(output, false, inputs, error) ? load_corpus(inputs, &input, error) : NULL;
    if (!corpus || (parses && !(destination_check(output, false, (char *[]){parses, NULL}, error) &&
                                replace_parses(corpus, parses, error))))
        return false;
    if (folds != G_MININT) {
        g_autoptr(GArray) scores = check_folds(folds, corpus, error)
                                       ? iq_coref_cross_validate(corpus, prosody, folds, error)
                                       : NULL;
        if (!scores)
            return false;
        print_scores(scores, as_json, stdout);
    }
    g_autoptr(IqCorefModel) model = output ? iq_coref_train(corpus, prosody) : NULL;
    return !model || iq_coref_model_save(model, output, error);
}

typedef struct {
    const IqCorefModel *model;
    FILE *stream;
} Job;

static bool write_chains(IqParse *parse, void *context, G_GNUC_UNUSED GError **error)
{
    const Job *job = context;
    g_autoptr(GArray) mentions = iq_coref_resolve(job->model, parse);
    iq_conll_write(parse, mentions, job->stream);
    return true;
}

static bool command_coref_predict(char ***arguments, GError **error)
{
    g_auto(ParseOptions) input = {0};
    g_autofree char *output = NULL, *path = NULL;
    const GOptionEntry entries[] = {
        {"model", 'm', 0, G_OPTION_ARG_FILENAME, &path, "A trained resolver (default: de-coref)",
         "M"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write here, not to standard output",
         "OUT"},
        PARSE_ENTRIES(&input),
        {NULL},
    };
    if (!parse_options(arguments, "PARSES…", "Prints parses with coreference as their last column.",
                       entries, NULL, error))
        return false;
    char **inputs = *arguments + 1;
    if (!*inputs)
        return fail_usage(error, "name a file of parses");
    g_autoptr(IqCorefModel) model = iq_load_coref_model(path, error);
    g_auto(IqJournal) journal = {0};
    if (!model || !destination_check(output, false, inputs, error) ||
        !iq_journal_open(&journal, output, false, "", false, error))
        return false;
    ParseCounts counts;
    bool ok =
        for_each_parse(inputs, &input, write_chains, &(Job){model, journal.stream}, &counts, error);
    return finish_parses(&journal, ok, counts, error);
}

static bool command_coref_eval(char ***arguments, GError **error)
{
    g_autofree char *gold_path = NULL, *predicted_path = NULL, *output = NULL, *encoding = NULL;
    gboolean as_json = FALSE;
    const GOptionEntry entries[] = {
        {"gold", 0, 0, G_OPTION_ARG_FILENAME, &gold_path, "The annotated corpus", "G"},
        {"pred", 0, 0, G_OPTION_ARG_FILENAME, &predicted_path, "The predictions", "P"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print fractions as JSON"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write here, not to standard output",
         "OUT"},
        {"encoding", 0, 0, G_OPTION_ARG_STRING, &encoding, "The input's encoding (default: UTF-8)",
         "E"},
        {NULL},
    };
    if (!parse_options(arguments, "--gold G --pred P",
                       "Scores the last column of CoNLL files. Documents are paired by name.",
                       entries, NULL, error))
        return false;
    if (!gold_path || !predicted_path || (*arguments)[1])
        return fail_usage(error, "name one corpus with --gold and one with --pred");
    IqConllOptions options = {.encoding = encoding, .only_chains = true};
    g_autoptr(GPtrArray) gold = iq_conll_load((const char *[]){gold_path, NULL}, options, error);
    g_autoptr(GPtrArray) predicted =
        gold ? iq_conll_load((const char *[]){predicted_path, NULL}, options, error) : NULL;
    g_autoptr(GArray) scores = predicted ? iq_score_parses(gold, predicted, error) : NULL;
    g_auto(Destination) destination = {0};
    if (!scores || !destination_open(&destination, output, false,
                                     (char *[]){gold_path, predicted_path, NULL}, error))
        return false;
    print_scores(scores, as_json, destination.stream);
    return destination_commit(&destination, error);
}

static bool command_coref_prosody(char ***arguments, GError **error)
{
    g_auto(ParseOptions) input = {0};
    g_autofree char *test_path = NULL;
    int folds = USUAL_FOLDS;
    const GOptionEntry entries[] = {
        {"test", 0, 0, G_OPTION_ARG_FILENAME, &test_path,
         "Score on this corpus, not by cross-validation", "T"},
        {"folds", 0, 0, G_OPTION_ARG_INT, &folds, "The folds of cross-validation (default: 10)",
         "N"},
        PARSE_ENTRIES(&input),
        {NULL},
    };
    if (!parse_options(arguments, "CORPUS…",
                       "Trains a resolver with each prosodic feature, and prints Table 3 of "
                       "Rösiger and Riester (2015).",
                       entries, NULL, error))
        return false;
    if (!(*arguments)[1])
        return fail_usage(error, "name a corpus");
    g_autoptr(GPtrArray) train = load_corpus(*arguments + 1, &input, error), test = NULL;
    if (!train ||
        !(test_path ? (test = load_corpus((char *[]){test_path, NULL}, &input, error)) != NULL
                    : check_folds(folds, train, error)))
        return false;
    g_autofree char *table = iq_prosody_table(train, test, folds, error);
    console_clear();
    if (table)
        fputs(table, stdout);
    return table != NULL;
}

bool command_coref(char ***arguments, GError **error)
{
    static const Subcommand commands[] = {
        {"train", command_coref_train, "Train or cross-validate a resolver"},
        {"predict", command_coref_predict, "Add coreference to parses"},
        {"eval", command_coref_eval, "Score coreference by MUC, B³ and CEAF-e"},
        {"prosody", command_coref_prosody, "Test what each prosodic feature adds"},
        {NULL},
    };
    return dispatch(commands, "Finds the noun phrases that refer to the same thing.", arguments,
                    error);
}
