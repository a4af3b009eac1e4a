/* An HTTP server on loopback that answers as the Hub does: a file of the test's folder www/ comes
 * with its SHA-256 as the tag and with TEST_COMMIT, and ranges work. */
#pragma once

#include "tests/support/test.h"

#define TEST_COMMIT "0123456789abcdef0123456789abcdef01234567"

/* The next `count` requests that hold `trigger` get `reply`: a status, and any headers. */
typedef struct {
    int count;
    const char *trigger, *reply;
} Fault;

typedef struct {
    char *url;
    GString *requests; /* all that it has received; read it between requests */
    bool damage;       /* send wrong bytes */
    bool is_mirror;    /* a missing file gets a bare 404 */
    size_t most_bytes; /* of a file, after which it breaks off; 0 for all */
    Fault fault;
    int socket;
    GThread *thread;
} Server;

Server *test_server_start(void);
void test_server_stop(Server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, test_server_stop)
