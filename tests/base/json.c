#include "tests/support/test.h"

static cJSON *parse(const char *text)
{
    return iq_json_parse(text, strlen(text), "in.json", 1, ERROR);
}

TEST(broken_json_is_reported_with_its_place)
{
    FAILS(parse("{\n  \"ä\": [1, ?]\n}"), "in.json:2:12: broken JSON");
    FAILS(parse("{\"a\": [1,"), "ends too early");
    FAILS(parse("{} {}"), "in.json:1:4: broken JSON: more text");
    FAILS(parse(" \n"), "there is no value");
    FAILS(parse("\"Gr\xF6\xDF\""), "in.json:1:4: not UTF-8");
    FAILS(parse("\"a\\u0000b\""), "NUL");
}

TEST(json_nests_64_deep_and_no_deeper)
{
    const char *open = test_keep(g_strnfill(65, '[')), *close = test_keep(g_strnfill(65, ']'));
    cJSON_Delete(OK(parse(test_keep(g_strconcat(open + 1, close + 1, NULL)))));
    FAILS(parse(test_keep(g_strconcat(open, close, NULL))), "limit of 64");
    cJSON_Delete(OK(parse(test_keep(g_strconcat("\"", open, "\"", NULL)))));
}

TEST(a_later_format_is_refused)
{
    g_autoptr(cJSON) json = OK(parse("{\"format\": 2}"));
    OK(iq_json_check_format(json, 2, "x", ERROR));
    FAILS(iq_json_check_format(json, 1, "x", ERROR), "upgrade");
}
