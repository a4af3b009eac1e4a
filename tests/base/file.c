#include "base/array.h"
#include "base/text_file.h"
#include "tests/support/test.h"

TEST(an_abandoned_output_leaves_the_old_file_and_nothing_else)
{
    test_write("out/a", "old");
    IqOutput *output = OK(iq_output_open("out/a", ERROR));
    fputs("new", iq_output_stream(output));
    iq_output_free(output);
    CHECK_TEXT(test_read("out/a"), "old");
    g_autoptr(GDir) folder = g_dir_open("out", 0, NULL);
    CHECK(g_dir_read_name(folder) && !g_dir_read_name(folder));
}

TEST(a_full_disk_is_an_error)
{
    FAILS(iq_write_file("/dev/full", "x", 1, ERROR), "No space left");
}

TEST(a_new_folder_appears_whole_and_replaces_nothing)
{
    g_auto(IqNewFolder) folder = {0}, again = {0};
    OK(iq_new_folder_open(&folder, "a/b/", ERROR));
    OK(iq_write_text(folder.temporary, "file", "text", ERROR));
    CHECK(!iq_file_exists("a", "b"));
    OK(iq_new_folder_commit(&folder, ERROR));
    FAILS(iq_new_folder_open(&again, "a/b", ERROR), "already exists");
    CHECK_TEXT(test_read("a/b/file"), "text");
}

TEST(lines_lose_their_ends_and_the_byte_order_mark)
{
    g_autoptr(GPtrArray) lines = OK(iq_read_lines(test_write("a", "\uFEFFeins\r\n\nzwei"), ERROR));
    g_ptr_array_add(lines, NULL);
    CHECK_TEXT(test_keep(g_strjoinv("|", (char **)lines->pdata)), "eins||zwei");
    FAILS(iq_read_lines(test_write("b", "Gr\xF6\xDF"), ERROR), "b: byte 2 is not UTF-8");
}

TEST(reading_goes_on_behind_a_line_past_the_limit)
{
    const char *text = test_keep(g_strdup_printf("%*s\nzwei\ndrei", 3 << 19, ""));
    g_autoptr(IqTextFile) file = OK(iq_text_file_open(test_write("a", text), NULL, ERROR));
    g_autoptr(GString) line = g_string_new(NULL);
    FAILS(iq_text_file_read_line(file, line, 1, ERROR), "a:1: longer than the limit of 1 MiB");
    OK(iq_text_file_read_line(file, g_string_truncate(line, 0), 1, ERROR));
    CHECK_TEXT(line->str, "zwei\n");
    CHECK(file->line == 2);
}

TEST(a_line_end_that_lies_across_two_blocks_is_one)
{
    for (int length = (1 << 16) - 2; length <= 1 << 16; length++) {
        const char *text = test_keep(g_strdup_printf("%*s\r\nzwei", length, ""));
        g_autoptr(IqTextFile) file = OK(iq_text_file_open(test_write("a", text), NULL, ERROR));
        g_autoptr(GString) line = g_string_new(NULL);
        OK(iq_text_file_read_line(file, line, 1, ERROR));
        OK(iq_text_file_read_line(file, g_string_truncate(line, 0), 1, ERROR));
        CHECK_TEXT(line->str, "zwei");
    }
}
