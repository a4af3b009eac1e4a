#include "tch/group.h"
#include "tests/support/test.h"

#include <netinet/in.h>
#include <sys/socket.h>

enum {
    VALUES = 8,
    PADDED = 1000, /* so that sending a gradient takes more memory than making it */
    ROOM = PADDED, /* in bytes */
    LONG_SECONDS = 600
};

static void ignore(G_GNUC_UNUSED AtAbsence absence, G_GNUC_UNUSED const char *ranks)
{
}

static AtGroup *group_of_one(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    REQUIRE(listener >= 0 && bind(listener, (struct sockaddr *)&address, size) == 0 &&
            getsockname(listener, (struct sockaddr *)&address, &size) == 0);
    return OK(atd_join(&(AtRendezvous){0, 1, AT_CPU, "127.0.0.1", ntohs(address.sin_port), listener,
                                       true, LONG_SECONDS, LONG_SECONDS, ignore}));
}

TEST(a_gradient_that_found_no_room_is_still_sent_or_the_failure_is_final)
{
    SCOPE(s);
    AtGroup *group = group_of_one();
    Tensor weight = at_parameter(s, atg_full(s, DIMS(VALUES), 1, AT_FLOAT32, AT_CPU), true);
    Tensor shard = atg_full(s, DIMS(PADDED), 0, AT_FLOAT32, AT_CPU);
    AtScatter *scatter = atd_scatter_new(group, &weight, &shard, 1);

    atc_limit_cpu_tensors(ROOM);
    at_backward(atg_mean(s, weight, 0));
    CHECK(at_out_of_memory() && at_take_error());
    atc_limit_cpu_tensors(0);
    /* The hook would refuse this gradient if it took the first for sent. */
    at_backward(atg_mean(s, weight, 0));
    atd_scatter_finish(scatter);
    CHECK_NEAR(at_item(atg_amax(s, shard, 0)), 1.0 / VALUES, 1e-6);
    CHECK(!at_take_error());

    atc_limit_cpu_tensors(ROOM);
    atd_scatter_finish(scatter);
    atc_limit_cpu_tensors(0);
    CHECK(!at_out_of_memory());
    CHECK_CONTAINS(at_take_error(), "no room to exchange the gradients");
    atd_scatter_free(scatter);
    atd_leave(group, true);
}
