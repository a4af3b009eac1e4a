#include "tests/support/server.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

static void serve_file(Server *server, GString *reply, const char *request, char *content,
                       size_t size)
{
    const char *range = strstr(request, "Range: bytes=");
    size_t first = range ? strtoul(range + strlen("Range: bytes="), NULL, 10) : 0;
    g_autofree char *tag = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)content, size);
    g_string_printf(reply,
                    "HTTP/1.0 %d OK\r\nETag: \"%s\"\r\nX-Repo-Commit: " TEST_COMMIT
                    "\r\nContent-Length: %zu\r\n",
                    range ? 206 : 200, tag, size - first);
    if (range)
        g_string_append_printf(reply, "Content-Range: bytes %zu-%zu/%zu\r\n", first, size - 1,
                               size);
    g_string_append(reply, "\r\n");
    if (server->damage)
        content[size / 2]++;
    size_t sent = server->most_bytes ? MIN(server->most_bytes, size - first) : size - first;
    if (g_str_has_prefix(request, "GET "))
        g_string_append_len(reply, content + first, (gssize)sent);
}

static void answer(Server *server, const char *request, int client)
{
    g_auto(GStrv) words = g_strsplit(request, " ", 3);
    g_autofree char *path = g_build_filename("www", words[0] ? words[1] : NULL, NULL);
    g_autofree char *folder = g_path_get_dirname(path), *content = NULL;
    gsize size = 0;
    g_autoptr(GString) reply = g_string_new("HTTP/1.0 404 Not Found\r\n\r\n");
    if (server->fault.count > 0 && strstr(request, server->fault.trigger)) {
        server->fault.count--;
        g_string_printf(reply, "HTTP/1.0 %s\r\n\r\n", server->fault.reply);
    } else if (g_file_get_contents(path, &content, &size, NULL)) {
        serve_file(server, reply, request, content, size);
    } else if (!server->is_mirror && g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        g_string_assign(reply, "HTTP/1.0 404 Not Found\r\nX-Error-Code: EntryNotFound\r\n"
                               "X-Repo-Commit: " TEST_COMMIT "\r\n\r\n");
    }
    send(client, reply->str, reply->len, MSG_NOSIGNAL);
}

static void *serve(void *data)
{
    Server *server = data;
    for (int client; (client = accept(server->socket, NULL, NULL)) >= 0; close(client)) {
        g_autoptr(GString) request = g_string_new(NULL);
        for (char c; !g_str_has_suffix(request->str, "\r\n\r\n") && read(client, &c, 1) == 1;)
            g_string_append_c(request, c);
        g_string_append(server->requests, request->str);
        answer(server, request->str, client);
    }
    return NULL;
}

Server *test_server_start(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    REQUIRE(bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 8) == 0 &&
            getsockname(listener, (struct sockaddr *)&address, &size) == 0);
    Server *server = g_new(Server, 1);
    *server = (Server){g_strdup_printf("http://127.0.0.1:%d", ntohs(address.sin_port)),
                       g_string_new(NULL), .socket = listener};
    server->thread = g_thread_new("server", serve, server);
    return server;
}

void test_server_stop(Server *server)
{
    shutdown(server->socket, SHUT_RDWR);
    g_thread_join(server->thread);
    close(server->socket);
    g_string_free(server->requests, TRUE);
    g_free(server->url);
    g_free(server);
}
