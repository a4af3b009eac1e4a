/* Asks the Hugging Face Hub about a file, with the variables that huggingface_hub reads. */
#pragma once

#include "base/error.h"

enum {
    IQ_COMMIT_DIGITS = 40
};

typedef struct {
    char *endpoint, *token;
    char *cache; /* the folder of all repositories */
    bool offline;
} IqHubClient;

IqHubClient iq_hub_client_open(void);
void iq_hub_client_clear(IqHubClient *client);

char *iq_hub_url(const IqHubClient *client, const char *repository, const char *revision,
                 const char *file);

typedef struct {
    char *tag;      /* names the file's content; NULL if the file was not found */
    char *commit;   /* NULL if the server names none */
    bool is_absent; /* for certain, which a bare 404 from a mirror or a proxy does not show */
} IqHubAnswer;

void iq_hub_answer_clear(IqHubAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IqHubAnswer, iq_hub_answer_clear)

/* A file that is not found is no failure. */
bool iq_hub_ask(const IqHubClient *client, const char *url, int retries, IqHubAnswer *answer,
                GError **error);

/* Whether `text` is so many hexadecimal digits. It may be NULL. */
bool iq_is_hash(const char *text, size_t digits);
/* A small file's text without the space around it, or NULL. */
char *iq_read_word(const char *path);
