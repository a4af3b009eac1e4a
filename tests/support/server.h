/* An HTTP server on loopback that answers as the Hub does: a file of the test's folder www/ comes
 * with its SHA-256 as the tag and with TEST_COMMIT, and ranges work. */
#pragma once

#include "tests/support/test.h"

#define TEST_COMMIT "0123456789abcdef0123456789abcdef01234567"

typedef struct {
    char *url;
    GString *requests; /* all that it has received; read it between requests */
    bool damage;       /* send wrong bytes */
    int socket;
    GThread *thread;
} Server;

Server *test_server_start(void);
void test_server_stop(Server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, test_server_stop)
