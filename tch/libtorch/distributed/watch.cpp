/* A collective may wait for ever, and cannot say for whom. So the ranks also keep an eye on each
 * other through the store. */
#include "tch/libtorch/distributed/backend.hpp"

#include <future>
#include <numeric>
#include <torch/csrc/distributed/c10d/PrefixStore.hpp>
#include <torch/csrc/distributed/c10d/TCPStore.hpp>

using namespace std::chrono_literals;

namespace
{

using Clock = std::chrono::steady_clock;

constexpr auto heartbeat = 200ms;
constexpr auto roll_call_pause = 10ms;
constexpr auto longest_silence = 30s;
constexpr auto store_timeout = 5min; /* once all have come */
/* A shorter wait is not worth a word: at the start, and later. */
constexpr auto usual_arrival = 3s;
constexpr auto usual_lead = 1min;

std::string key(const char *topic, int rank)
{
    return topic + std::to_string(rank);
}

c10::intrusive_ptr<c10d::Store> open_store(const AtRendezvous &rendezvous, bool serves,
                                           std::chrono::milliseconds timeout)
{
    c10d::TCPStoreOptions options;
    options.port = rendezvous.port;
    options.isServer = serves;
    options.waitWorkers = false;
    options.timeout = timeout;
    if (serves)
        options.masterListenFd = rendezvous.listener;
    /* torchrun's store outlives a restart, and would still hold the old addresses. */
    const char *attempt = std::getenv("TORCHELASTIC_RESTART_COUNT");
    return c10::make_intrusive<c10d::PrefixStore>(
        std::string("inquit") + (attempt ? attempt : ""),
        c10::make_intrusive<c10d::TCPStore>(rendezvous.host, options));
}

/* `usual`, unless the limit would pass before anything was said. */
Clock::duration time_to_tell(Clock::duration usual, Clock::duration limit)
{
    return std::min(usual, limit / 2);
}

/* "rank 1" or "ranks 1, 3" */
std::string spell(const std::vector<int> &ranks)
{
    return (ranks.size() == 1 ? "rank " : "ranks ") + c10::Join(", ", ranks);
}

/* Remembers since when a counter has stood still. */
struct Standstill {
    int64_t count = 0;
    Clock::duration length{};

    void observe(int64_t now, bool matters = true)
    {
        length = std::exchange(count, now) == now && matters ? length + heartbeat : 0ms;
    }
};

/* Each rank counts its heartbeats and its collectives, and watches the next rank's counts. The
 * first shows a process that is gone. The second shows one whose work is stuck, since in a ring
 * some rank is then ahead of the next. */
void watch(const AtGroup *group, c10d::Store &store)
{
    const AtRendezvous &self = group->rendezvous;
    const std::chrono::seconds patience(self.patience_seconds);
    int next = (self.rank + 1) % self.size;
    Standstill silence, delay;
    bool has_told = false;
    for (int64_t entered = 0; !group->leaving; std::this_thread::sleep_for(heartbeat)) {
        store.add(key("alive", self.rank), 1);
        silence.observe(store.add(key("alive", next), 0));
        entered = store.add(key("entered", self.rank), group->collectives - entered);
        int64_t theirs = store.add(key("entered", next), 0);
        delay.observe(theirs, theirs < entered);
        if (silence.length > longest_silence)
            self.report(AT_RANK_GONE, spell({next}).c_str());
        if (delay.length > patience)
            self.report(AT_RANK_STUCK, spell({next}).c_str());
        bool is_late = delay.length > time_to_tell(usual_lead, patience);
        if (!std::exchange(has_told, is_late) && is_late)
            self.report(AT_RANK_LATE, spell({next}).c_str());
    }
}

} // namespace

c10::intrusive_ptr<c10d::Store> tch::call_roll(const AtRendezvous &self)
{
    const std::chrono::seconds limit(self.meeting_seconds);
    const auto start = Clock::now(), tell_at = start + time_to_tell(usual_arrival, limit);
    auto connecting = std::async(std::launch::async, open_store, self, self.listener >= 0, limit);
    if (connecting.wait_until(tell_at) == std::future_status::timeout && self.listener < 0)
        self.report(AT_RANK_AWAITED, spell({0}).c_str());
    c10::intrusive_ptr<c10d::Store> store = connecting.get();
    store->set(key("here", self.rank), "");
    std::vector<int> absent(self.size);
    std::iota(absent.begin(), absent.end(), 0);
    for (bool has_told = false;; std::this_thread::sleep_for(roll_call_pause)) {
        std::erase_if(absent, [&](int rank) { return store->check({key("here", rank)}); });
        if (absent.empty())
            break;
        if (Clock::now() > tell_at && !std::exchange(has_told, true))
            self.report(AT_RANK_AWAITED, spell(absent).c_str());
        TORCH_CHECK(Clock::now() < start + limit, spell(absent), " did not come within ",
                    limit.count(), " s");
    }
    store->setTimeout(store_timeout);
    return store;
}

std::thread tch::start_watchdog(const AtGroup *group)
{
    return std::thread([group, store = open_store(group->rendezvous, false, longest_silence)] {
        try {
            watch(group, *store);
        } catch (const std::exception &) {
            if (!group->leaving)
                group->rendezvous.report(AT_RANK_GONE, spell({0}).c_str());
        }
    });
}
